//! Turns a game's `SYMMETRIES` into permutations of a network's inputs and actions, and tests them in random games.

use plotwright_core::{Actor, Error, Position, Result, Rng, Secrets, Symmetry};
use plotwright_model::{Example, PolicyInput, PolicyShape};
use plotwright_script::SelfPlay;

use crate::Plan;

const MOVES_TO_TEST: usize = 1_000;

pub struct Permutation {
    columns: Vec<u32>,
    actions: Vec<u32>,
}

impl Permutation {
    /// The error says why the symmetry does not fit the network. An input of a few numbers need not be named, since
    /// they are most likely counts or scores.
    fn new(symmetry: &Symmetry, shape: &PolicyShape) -> Result<Self, String> {
        let mut columns = Vec::new();
        for input in &shape.inputs {
            let places = match symmetry.inputs.get(&input.name) {
                Some(places) if input.columns % places.len() == 0 => places,
                None if input.columns <= shape.seats => &[0][..],
                Some(places) => {
                    return Err(format!(
                        "it has {} items for the {} numbers of `{}`",
                        places.len(),
                        input.columns,
                        input.name
                    ));
                }
                None => {
                    let lists = Vec::from_iter(["moves"].into_iter().chain(symmetry.inputs.keys().map(String::as_str)));
                    return Err(format!(
                        "it has no list for the input `{}`, only for `{}`",
                        input.name,
                        lists.join("`, `")
                    ));
                }
            };
            for run in (columns.len()..columns.len() + input.columns).step_by(places.len()) {
                columns.extend(places.iter().map(|place| (run + place) as u32));
            }
        }
        let image = |action| symmetry.actions.get(action).copied().unwrap_or(action) as u32;
        let actions = Vec::from_iter((0..shape.actions).map(image));
        if actions.iter().any(|&image| image as usize >= shape.actions) {
            return Err(format!("its `moves` go past the game's {} actions", shape.actions));
        }
        Ok(Self { columns, actions })
    }

    pub fn apply(&self, example: &mut Example) {
        example.features.iter_mut().for_each(|(column, _)| *column = self.columns[*column as usize]);
        example.actions.iter_mut().for_each(|action| *action = self.actions[*action as usize]);
    }
}

/// The symmetries that fit the network's inputs. Fails if one is shown to be wrong.
pub fn usable(
    plan: &Plan<'_>,
    shape: &PolicyShape,
    player: &mut SelfPlay,
    warn: impl Fn(Error),
) -> Result<Vec<Permutation>> {
    let rules = plan.strategy.rules();
    let properties = rules.properties();
    // Nothing says what a symmetry does to chance's moves, so a game with luck cannot be played in the mirror.
    let can_test = !properties.has_luck && properties.secrets == Secrets::None;
    let (mut usable, mut misfit) = (Vec::new(), None);
    for (index, symmetry) in rules.set.symmetries().iter().enumerate() {
        let permutation = match Permutation::new(symmetry, shape) {
            Ok(permutation) => permutation,
            Err(reason) => {
                misfit.get_or_insert((index, reason));
                continue;
            }
        };
        let (what, moves) = match can_test.then(|| first_flaw(&permutation, shape, player)).transpose()?.flatten() {
            None => {
                usable.push(permutation);
                continue;
            }
            Some((Flaw::Input(input), _)) if !symmetry.inputs.contains_key(&input.name) => {
                misfit.get_or_insert((index, format!("it changes the input `{}`, and has no list for it", input.name)));
                continue;
            }
            Some((Flaw::Input(input), moves)) => (format!("`{}`", input.name), moves),
            Some((Flaw::Play(what), moves)) => (what.to_owned(), moves),
        };
        let message = format!("`SYMMETRIES[{index}]` of {} is wrong about {what}", rules.info().name);
        let note = format!("it was found after the moves \"{}\", and their images", moves.join(" "));
        return Err(Error::input(message).note(note).help("item i of each list says where move or number i goes"));
    }
    if let Some((index, reason)) = misfit {
        let message = format!("`SYMMETRIES[{index}]` of {} is left out, since {reason}", rules.info().name);
        warn(Error::input(message).help("training still works, from more games; see docs/learning.md"));
    }
    Ok(usable)
}

enum Flaw<'a> {
    Input(&'a PolicyInput),
    Play(&'static str),
}

/// Plays random games beside their images, and returns the first difference, with the moves that led to it. A symmetry
/// that changes the first position cannot be tested so.
fn first_flaw<'a>(
    permutation: &Permutation,
    shape: &'a PolicyShape,
    player: &mut SelfPlay,
) -> Result<Option<(Flaw<'a>, Vec<String>)>> {
    let mut rng = Rng::seeded(0);
    let start = player.start(&mut rng)?;
    let (mut position, mut image, mut moves) = (start.clone(), start.clone(), Vec::new());
    let payoffs = |position: &dyn Position| Vec::from_iter((0..shape.seats).map(|seat| position.payoff(seat)));
    for _ in 0..MOVES_TO_TEST {
        if position.actor() != image.actor() || payoffs(&*position) != payoffs(&*image) {
            return Ok(Some((Flaw::Play("the turn or the payoffs"), moves)));
        }
        let Actor::Seat(seat) = position.actor() else {
            (position, image, moves) = (start.clone(), start.clone(), Vec::new());
            continue;
        };
        let (mut expected, found) = (player.read(&*position, seat)?, player.read(&*image, seat)?);
        permutation.apply(&mut expected);
        let lacking =
            |from: &Example, other: &Example| from.features.iter().find(|it| !other.features.contains(it)).copied();
        if let Some((column, _)) = lacking(&expected, &found).or(lacking(&found, &expected)) {
            let input =
                shape.inputs.iter().flat_map(|input| std::iter::repeat_n(input, input.columns)).nth(column as usize);
            return Ok(input.filter(|_| !moves.is_empty()).map(|input| (Flaw::Input(input), moves)));
        }
        let index_of = |action| found.actions.iter().position(|own| own == action);
        let images: Option<Vec<usize>> = expected.actions.iter().map(index_of).collect();
        let Some(images) = images.filter(|images| images.len() == found.actions.len()) else {
            return Ok(Some((Flaw::Play("the legal moves"), moves)));
        };
        let index = rng.below(images.len() as u64) as usize;
        let mv = position.moves()[index];
        moves.push(position.move_name(mv)?);
        position.play(mv)?;
        image.play(image.moves()[images[index]])?;
    }
    Ok(None)
}
