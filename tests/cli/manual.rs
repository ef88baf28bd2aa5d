//! The docs, run as they are written.

use crate::{Desk, ROOT, number};

/// Each fenced block's language and text, with the prose before it.
fn blocks(page: &str) -> Vec<(String, String, String)> {
    let text = std::fs::read_to_string(format!("{ROOT}/{page}")).unwrap().replace("\r\n", "\n");
    let parts: Vec<&str> = text.split("```").collect();
    let block = |pair: &[&str]| {
        pair[1]
            .split_once('\n')
            .map(|(language, body)| (language.to_owned(), body.to_owned(), pair[0].trim_end().to_owned()))
    };
    parts.chunks_exact(2).filter_map(block).collect()
}

#[test]
fn the_tutorial_works_word_for_word() {
    follow("docs/tutorial.md");
}

#[test]
fn the_cookbook_works_word_for_word() {
    follow("docs/cookbook.md");
}

#[test]
fn the_tutorial_on_games_works_word_for_word() {
    follow("docs/game-tutorial.md");
}

#[test]
fn the_poker_tutorial_works_word_for_word() {
    let desk = follow("docs/poker-tutorial.md");
    let exploitability = |script: &str| number(&desk.json(&format!("exploit {script}"))["exploitability"]);
    assert!((exploitability("timid.rhai") - 0.25).abs() < 1e-12 && exploitability("mixer.rhai") < 1e-12);
    assert!(exploitability("solved.rhai") < 0.001 && exploitability("sensible") > 1.0);
}

#[test]
fn the_tutorial_on_reviews_goes_from_a_loss_to_a_win() {
    let desk = follow("docs/review-tutorial.md");
    let wins = |folder: &str, name: &str| {
        let report = desk.json(&format!("report {folder}"));
        assert_eq!(report["verdict"]["is_clear"], true);
        let row = report["standings"].as_array().unwrap().iter().find(|row| row["name"] == name);
        number(&row.unwrap()["wins"])
    };
    assert_eq!(wins("cup", "mine"), 82.0);
    assert!((120.0..145.0).contains(&wins("rematch", "wary")));

    let mistakes = desk.json("review cup --entrant mine --top 3")["mistakes"].clone();
    assert_eq!([&mistakes[0]["game"], &mistakes[0]["move"]], [168, 69]);
    for mistake in mistakes.as_array().unwrap() {
        assert!(mistake["plot"] == "build" && mistake["position"].as_str().unwrap().contains("# bank: "), "{mistake}");
    }
    assert!(String::from_utf8_lossy(&desk.output("test mine.rhai").stdout).ends_with("1 passed, 2 failed\n"));
    assert_eq!(desk.json("test wary.rhai mine.suite.ron")["passed"], 3);
}

/// Saves a page's files and runs its commands. None may warn, and only those marked `# fails` may fail.
fn follow(page: &str) -> Desk {
    let desk = Desk::new();
    let mut commands = 0;
    for (language, body, prose) in blocks(page) {
        if language != "sh" {
            let name = prose
                .strip_suffix("`:")
                .and_then(|prose| prose.rsplit('`').next())
                .expect("each file is named just before it");
            let is_added = prose.ends_with(&format!("to the end of `{name}`:"));
            desk.write(name, if is_added { desk.read(name) + &body } else { body });
            continue;
        }
        for line in body.lines() {
            let failing = line.strip_suffix("# fails").map(str::trim_end);
            let output = desk.output(failing.unwrap_or(line).strip_prefix("plotwright ").unwrap());
            let said = String::from_utf8_lossy(&output.stderr);
            assert_eq!(output.status.code(), Some(failing.is_some().into()), "{line}\n{said}");
            assert!(!said.contains("warning"), "{line}\n{said}");
            commands += 1;
        }
    }
    assert!(commands >= 9);
    desk
}

#[test]
fn every_whole_script_in_the_readme_and_the_reference_passes_check() {
    let scripts =
        ["README.md", "docs/scripts.md", "docs/tuning.md", "docs/learning.md", "docs/cups.md", "docs/equilibria.md"]
            .into_iter()
            .flat_map(blocks)
            .filter(|block| block.0 == "rhai" && block.1.starts_with("//!"));
    let checked = scripts.map(|(_, script, _)| {
        let desk = Desk::new();
        desk.write("page.rhai", &script);
        if script.contains("const MODEL") {
            desk.run("train page.rhai --games 1 --max-moves 20 --test-games 0 --seed 1");
        }
        let report = desk.json("check page.rhai");
        assert_eq!(report["scripts"][0]["warnings"], serde_json::json!([]), "{script}");
    });
    assert!(checked.count() >= 3);
}

#[test]
fn every_command_has_an_example_and_a_line_in_the_manual() {
    let desk = Desk::new();
    let manual = std::fs::read_to_string(format!("{ROOT}/docs/commands.md")).unwrap();
    let help = desk.run("--help");
    let listed = help.split("Commands:").nth(1).unwrap().split("Options:").next().unwrap();
    let commands: Vec<&str> = listed
        .split("\n  ")
        .filter_map(|line| line.split(' ').next())
        .filter(|word| !["", "help"].contains(word))
        .collect();
    assert_eq!(commands.len(), 23);
    for command in commands {
        assert!(
            desk.run(&format!("{command} --help")).contains(&format!("  plotwright {command}"))
                && manual.contains(&format!("| `{command}")),
            "{command}"
        );
    }
}
