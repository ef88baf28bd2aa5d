//! Tests of rule files, as users write them.

use plotwright_core::text::Source;
use plotwright_core::{Result, Rules};
use plotwright_testing::{bundled, load_rules, rules};

/// Loads the first of these files.
fn load(files: &[(&str, &[u8])]) -> Result<Rules> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("base")).unwrap();
    for (name, bytes) in files.iter() {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    load_rules(folder.path().join(files[0].0))
}

#[test]
fn rules_read_back_from_what_they_write() {
    let registry = bundled();
    let named = registry.games().iter().flat_map(|game| &game.rule_sets).map(|set| &*set.name);
    let changed = [
        "guideline all_spins=mini combo_attack=[] hole_change=1e-7",
        "standard spawns={2:1,64:0.125} max_merge=2048",
        "classic mode=ticks",
        "classic mode=turns",
        "battle mode=turns",
        "guideline mode=ticks",
        "guideline mode=drops",
        "classic mode=timed",
        "tetrio mode=turns",
        "jstris mode=ticks",
        r#"ppt kicks=(T:{"0>L":[(0,0),(1,-2)]},js:{"NS":[(+1,0)]}) max_pps=2.5"#,
    ];
    for rules in named.chain(changed).map(rules) {
        let read = registry.rules_from_stored(&Source::new("written", &rules.to_ron()), None).unwrap();
        assert_eq!(read.to_ron(), rules.to_ron());
    }
}

#[test]
fn a_version_1_file_still_loads() {
    let rules = load_rules(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/data/rules_v1.ron")).unwrap();
    assert_eq!(rules.to_string(), "guideline (previews: 3, all_spins: mini, line_attack: [0, 1, 3, 5])");
}

#[test]
fn a_kick_table_copied_from_a_wiki_is_the_same_as_its_name() {
    let typed = r#"(extends: guideline, kicks: (
        extends: SRS,
        JLSTZ: {
            "0→R": [( 0, 0), (-1, 0), (-1,+1), ( 0,-2), (-1,-2)],
            "1>>0": [[1, 0], [1, -1], [0, 2], [1, 2]],
        },
    ))"#;
    assert_eq!(load(&[("a.ron", typed.as_bytes())]).unwrap().to_string(), "guideline");
}

#[test]
fn a_new_mode_keeps_only_the_fields_that_mean_the_same() {
    assert_eq!(
        rules("guideline mode=timed").to_ron(),
        rules("ppt previews=5 mini_attack=[0,1] garbage_cap=10").to_ron().replace("ppt", "guideline")
    );
    assert_eq!(
        rules("tetrio mode=ticks mode=timed").to_ron().lines().find(|line| line.contains(" kicks: ")),
        Some("    kicks: srs,")
    );
}

#[test]
fn later_changes_win() {
    let parent = ("base/low.ron", &b"(extends: classic, height: 6, previews: 2)"[..]);
    let rules = load(&[("a.ron", b"(extends: \"base/low.ron\", height: 8, randomizer: Bag)"), parent]).unwrap();
    assert_eq!(rules.to_string(), "classic (height: 8, randomizer: bag, previews: 2)");
    assert_eq!(rules.with(" previews", "0 ").unwrap().to_string(), "classic (height: 8, randomizer: bag)");
}

#[test]
fn files_load_as_any_editor_saves_them() {
    let text = "\u{feff}// Très bas\r\n(\r\n\textends: \"classic\", /* low */\r\n\theight: 6, // rows\r\n)\r\n";
    let utf16 = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let latin1 = text.chars().skip(1).map(|c| c as u8).collect();
    for bytes in [Vec::from(text), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), latin1] {
        assert_eq!(load(&[("a.ron", &bytes)]).unwrap().to_string(), "classic (height: 6)");
    }
}

#[test]
fn mistakes_name_their_line_and_cause() {
    for (base, line, expected) in [
        ("classic", "height: 3", "3:9: `height` must be a whole number from 4 to 24"),
        ("classic", "hieght: 5", "3:1: unknown field `hieght`"),
        ("classic", "height: 5, height: 6", "3:12: `height` is given twice"),
        ("classic", "garbage_cap: 5", "3:1: `garbage_cap` has no effect under these rules"),
        ("classic", "hold: true", "3:1: `hold` needs `previews` of at least 1"),
        ("classic", "randomizer: sack", "3:13: `randomizer` cannot be `sack`"),
        ("classic", "version: 2", "3:10: this file has format version 2"),
        ("classic", "height 5", "3:"),
        ("battle", "line_attack: [0, -1]", "3:18: `line_attack` must be a whole number"),
        ("battle", "hole_change: NaN", "3:14: `hole_change` must be a number"),
        ("guideline", "entry_delay: 5", "3:1: `entry_delay` has no effect under these rules"),
        ("battle", "kicks: srs", "3:1: `kicks` has no effect under these rules"),
        ("ppt", "drop_delay: 0", "3:13: `drop_delay` must be a whole number from 1 to 600"),
        ("ppt", "clear_delay: [1, 2, 3, 4, 5]", "3:14: `clear_delay` has at most four entries"),
        ("ppt", "max_pps: -1", "3:10: `max_pps` must be from 0.1 to 60"),
        ("ppt", "clear_delay: 1.5", "3:14: `clear_delay` must be a whole number"),
        ("ppt", "kicks: ars", "3:8: `kicks` cannot be `ars`"),
        ("ppt", "kicks: (Q: {})", "3:9: in `kicks`, `Q` is neither `extends` nor letters of pieces"),
        ("ppt", "kicks: (O: {})", "3:9: `kicks` can give the O none"),
        ("ppt", r#"kicks: (T: {"0->0": []})"#, "3:14: in `kicks`, `0->0` is not a turn"),
        ("ppt", r#"kicks: (T: {"0R": [(5, 0)]})"#, "3:20: in `kicks`, a kick is (x, y), each from -4 to 4"),
        ("ppt", r#"kicks: (T: {"0R": [1, 0]})"#, "3:20: in `kicks`, a kick is (x, y)"),
        ("ppt", r#"kicks: (T: {"0R": []}, TL: {"01": []})"#, "3:30: `kicks` gives the T this turn twice"),
        ("standard", "spawns: {3: 1}", "3:10: `3` is not a tile"),
        ("standard", "spawns: {2: 0}", "3:9: `spawns` needs a tile"),
        ("standard", "max_merge: 100", "3:12: `max_merge` must be a tile"),
        ("clasic", "", "2:10: there is no rule set named `clasic`"),
        ("a.ron", "", "2:10: these rule files extend each other in a circle"),
    ] {
        let text = format!("(\r\nextends: \"{base}\",\r\n{line}\r\n)");
        let found = load(&[("a.ron", text.as_bytes())]).unwrap_err().brief();
        assert!(found.starts_with(&format!("a.ron:{expected}")), "{found}");
    }
    assert!(load(&[("a.ron", b"(height: 5)")]).unwrap_err().message().contains("which set they start from"));
    assert!(rules("classic").with("hieght", "5").unwrap_err().to_string().contains("did you mean `height`?"));
}

proptest::proptest! {
    #![proptest_config(plotwright_testing::seeded(2000))]

    #[test]
    fn any_text_is_rules_or_an_error_with_a_place(
        field in "height|spawns|line_attack|mode|max_merge|hole_change|kicks|clear_delay|max_pps|é|",
        value in r#"([\[\](){}:,"\r\n é#-]|[0-9]{1,21}|Some|None|r|//|/\*|\.|e){0,8}"#,
    ) {
        for base in ["battle", "ppt", "standard"] {
            let file = Source::new("a.ron", &format!("(extends: {base}, {field}: {value})"));
            let attempts = [bundled().rules_from_stored(&file, None), rules(base).with(&field, &value)];
            for error in attempts.into_iter().filter_map(Result::err) {
                assert!(error.to_string().contains("--> "), "{error}");
            }
        }
    }
}
