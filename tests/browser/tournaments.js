// Plays the tournaments whose reports the tests open. PLOTWRIGHT may name another build of the program.

import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";

export const PROGRAM = resolve(
  process.env.PLOTWRIGHT ?? join(process.env.CARGO_TARGET_DIR ?? "target", "debug/plotwright"),
);

export const HOSTILE_NAMES = ["</script><img src=x onerror=alert(1)>", "a/b#c?d%20 \"e\" '&amp;'", "__proto__"];
export const HOSTILE_TITLE = "</title><script>alert(1)</script> {{ 7*7 }} <!--";

const TETRIS = "dellacherie bcts dt10 dt20 random_drop";
const TOURNAMENTS = {
  round_robin: "tactician brawler faulty.rhai --rules battle --games 4",
  gauntlet: "dt10 bcts dellacherie --rules guideline --format gauntlet --games 4 --max-moves 150",
  swiss: `${TETRIS} --rules classic --rule height=6 --format swiss --games 4`,
  knockout: `${TETRIS} --rules ppt --format knockout --games 2 --max-moves 100`,
  melee: "tactician brawler dt10 dellacherie --rules battle --format melee --games 4",
  race: "corner greedy counter.rhai --games 20",
  connect4: "centrist random_column --opening 2 --games 10",
  holdem: "caller prudent --rule hands=4 --games 4",
  eight: `${TETRIS} el_tetris survivor brawler --rules battle --format melee --games 8`,
  uneven: "dt10 random_drop --games 1 --max-moves 50000",
  sweep: "dt10 --vary width=1,2,4 --vary depth=2,3 --rule height=5 --games 10",
  namesakes: "namesakes.ron",
  twins: "centrist twin.rhai random_column --opening 2 --games 4",
  hostile: "hostile.ron",
  crowd: "crowd --rules classic --rule height=4 --max-moves 12 --games 2 --skip-broken",
};
const RELEASED = ["battle", "guideline", "classic", "standard", "ladder"];
export const KINDS = [...Object.keys(TOURNAMENTS), "solo", ...RELEASED.map(name => `released/${name}`)];

export function plotwright(line) {
  const options = { cwd: process.env.REPORTS, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 };
  return execFileSync(PROGRAM, line.split(" "), options);
}

function write(name, text) {
  const path = join(process.env.REPORTS, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

function writeEntrants() {
  write("faulty.rhai", 'const EXTENDS = "dt10"; fn plot(turn, w) { if turn.move_number > 9 { throw "gave up"; } }');
  write("counter.rhai", 'const EXTENDS = "corner"; fn finish(turn, w) { #{ room: 7 } }');
  write("twin.rhai", 'const EXTENDS = "centrist";');
  const namesakes = [1, 2, 3, 4].map(number => `(script: "greedy", name: "the_class_of_this_year_bot_${number}")`);
  write("namesakes.ron", `(format: knockout, games: 2, max_moves: 20, entrants: [${namesakes}])`);
  write("class/<b>late/bot.rhai.txt", "");
  write(
    "rude.rhai",
    `const EXTENDS = "dt10"; const PLOTS = #{ "<b>plot": #{} };
    fn plot(turn, w) { if turn.move_number > 5 && turn.seat == 1 { throw "<b>fault"; } "<b>plot" }
    fn finish(turn, w) { #{ "<b>stat": 1, "__proto__": 2 } }`,
  );
  const entrants = HOSTILE_NAMES.map(name => `(script: "rude.rhai", name: ${JSON.stringify(name)})`);
  const fields = 'rules: "guideline", format: swiss, games: 2, max_moves: 20, skip_broken: true';
  write("hostile.ron", `(title: ${JSON.stringify(HOSTILE_TITLE)}, ${fields}, entrants: ["class", ${entrants}])`);
  for (let number = 1; number <= 75; number++) {
    const weights = `holes: ${(number % 9) - 6}, bumpiness: ${(number % 7) - 4}, lines: ${number}`;
    write(`crowd/pupil${number}/bot.rhai`, `const GAME = "tetris"; const WEIGHTS = #{ ${weights} };`);
  }
  write("crowd/absent/notes.txt", "");
}

export default function setUp() {
  process.env.REPORTS = mkdtempSync(join(tmpdir(), "plotwright-reports-"));
  writeEntrants();
  for (const [name, options] of Object.entries(TOURNAMENTS)) plotwright(`tournament ${options} --seed 1 --out ${name}`);
  plotwright("play corner --games 12 --seed 1 --html solo/report.html");
  cpSync("tests/stored/v1", join(process.env.REPORTS, "released"), { recursive: true });
  for (const name of RELEASED) plotwright(`report released/${name} --html released/${name}/report.html`);
  return () => rmSync(process.env.REPORTS, { recursive: true });
}
