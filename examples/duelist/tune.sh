#!/bin/sh
# Writes tuned.rhai, whose numbers, rounded to three digits, are those of `duelist`. It takes half an hour on two cores.
#
# A small search and capped games keep it short. The margin counts the lead in attack, which is far less noisy than wins.
cd "$(dirname "$0")" || exit
exec plotwright tune guesses.rhai --against guesses.rhai --out tuned.rhai \
    --search nodes=3000 --search unknown=0 --max-moves 200 --margin 4 \
    --population 64 --games 8 --generations 24 --seed 1 "$@"
