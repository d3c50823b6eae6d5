//! Random edits to real specs: comments survive, each edit has its effect and no other sheet's, and undo restores the
//! bytes.

use proptest::collection::vec;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use crate::compare::{FileMap, assert_same_files};
use crate::opened::{Opened, anim, mark, team, upload};
use crate::support::{Project, files_in, items, keys, noise, png, repo, seeded};

const KINDS: usize = 17;

/// The project, with a numbered comment at the end of each line of its spec and its palette.
fn commented(example: &str) -> Project {
    let project = match example {
        "sample" | "each" => Project::new(),
        _ => Project::copy_of(&repo(&format!("examples/{example}"))),
    };
    if example == "sample" {
        for file in ["bakesheet.json", "palette.json"] {
            project.write(file, std::fs::read(repo(file)).unwrap());
        }
        for (file, bytes) in files_in(&repo("source")) {
            project.write(&format!("source/{file}"), bytes);
        }
    } else if example == "each" {
        let frames = json!([{"from": "{*x}.aseprite", "tags": {"name": "{tag}"}}]);
        project.spec(json!({"out": "sheets", "sheets": {"{*x}": {"each": "{*x}.aseprite", "frames": frames}}}));
        let art = std::fs::read(repo("examples/aseprite/source/slime.aseprite")).unwrap();
        project.write_each(&["source/slime.aseprite", "source/ooze.aseprite"], art);
    }
    for file in ["bakesheet.json", "palette.json"].into_iter().filter(|file| project.path(file).exists()) {
        let lines =
            project.read(file).lines().zip(0..).map(|(line, at)| format!("{line} // note {at}\n")).collect::<String>();
        project.write(file, lines);
    }
    project
}

fn inputs(project: &Project) -> FileMap {
    project.files().into_iter().filter(|(file, _)| !file.starts_with("sheets/") && !file.ends_with(".lock")).collect()
}

fn comments(files: &FileMap) -> Vec<String> {
    let texts =
        ["bakesheet.json", "palette.json"].map(|file| files.get(file).map(|bytes| str::from_utf8(bytes).unwrap()));
    texts
        .into_iter()
        .flatten()
        .flat_map(str::lines)
        .filter_map(|line| Some(line.split_once("//")?.1.to_owned()))
        .collect()
}

/// An edit, and what the sheet's atlas must then have at a JSON pointer. `None` if the sheet has nothing for it.
fn edit(
    kind: usize,
    [a, b]: [usize; 2],
    fresh: &str,
    atlas: &Value,
    details: &Value,
) -> Option<(Value, String, Value)> {
    let pick = |all: Vec<&str>| all.get(a % all.len().max(1)).map(|&name| name.to_owned());
    let at = |section: &str, name: &str, rest: &str| format!("/{section}/{}{rest}", name.replace('/', "~1"));
    let frame = pick(keys(&atlas["frames"]))?;
    let name = pick(keys(&atlas["anims"])).unwrap_or_default();
    let played = atlas["anims"].get(&name);
    let known = items(&details["anims"]).iter().find(|pair| pair[0] == name).map(|pair| &pair[1]);
    let position = known.map_or(0, |known| b % items(&known["steps"]).len());
    let step = known.map(|known| &known["steps"][position]);
    let teams = items(&details["teams"]).iter().filter_map(|team| team["name"].as_str());
    let own_team = pick(teams.filter(|team| atlas["meta"]["pages"][0]["variants"].get(team).is_some()).collect());
    let image_of = |team: &str| format!("/meta/pages/0/variants/{team}");
    let file_of = |team: &str| json!(format!("{}.{team}.png", details["name"].as_str().unwrap()));
    let small = [a % 5, b % 5];
    Some(match kind {
        0 => {
            (mark(&[&frame], "pivot", "", json!([a % 2, b % 2])), at("frames", &frame, "/pivot"), json!([a % 2, b % 2]))
        }
        1 => (mark(&[&frame], "points", "hand", json!(small)), at("frames", &frame, "/points/hand"), json!(small)),
        2 => (mark(&[&frame], "boxes", "hit", json!(null)), at("frames", &frame, "/boxes/hit"), json!(null)),
        3 => {
            let frames: Vec<&str> = items(&played?["frames"]).iter().filter_map(Value::as_str).collect();
            let area = json!([small[0], small[1], 2, 3]);
            (mark(&frames, "boxes", "hit", area.clone()), at("frames", frames[b % frames.len()], "/boxes/hit"), area)
        }
        4 => {
            let sides = json!([1, a % 3, 2, b % 3]);
            (mark(&[&frame], "nine_slice", "", sides.clone()), at("frames", &frame, "/nine_slice"), sides)
        }
        5 => (anim(&name, json!({"fps": 1 + b % 30})), at("anims", &name, "/fps"), played.map(|_| json!(1 + b % 30))?),
        6 => (
            anim(&name, json!({"loop": b % 2 == 0})),
            at("anims", &name, "/loop"),
            played.map(|_| json!((b % 2 == 1).then_some(false)))?,
        ),
        7 => {
            let change = json!({"duration": {"position": position, "milliseconds": 7 + a}});
            (anim(&name, change), at("anims", &name, &format!("/durations/{}", step?)), json!(7 + a))
        }
        8 => {
            let change = json!({"event": {"name": fresh, "position": position, "fires": true}});
            (anim(&name, change), at("anims", &name, "/events"), json!({"step": step?, "name": fresh}))
        }
        9 => {
            let last = items(&known.filter(|known| known["direction"].is_string())?["steps"]).last()?.as_u64()?;
            let first = played?["frames"][last as usize].clone();
            (anim(&name, json!({"direction": "reverse"})), at("anims", &name, "/frames/0"), first)
        }
        10 => {
            let all = keys(&atlas["frames"]);
            let frames = json!([frame, all[b % all.len()], frame]);
            (anim(fresh, json!({"new": frames})), at("anims", fresh, "/frames"), frames)
        }
        11 => {
            let change = json!({"mirror": {"original": name, "flip": "x"}});
            (anim(fresh, change), at("anims", fresh, "/frames/0"), played.map(|_| json!(format!("{fresh}_0")))?)
        }
        12 => {
            let declared = json!({"edit": {"new_frames": {"name": fresh, "count": 2}}});
            (declared, at("frames", &format!("{fresh}_1"), "/w"), details["cell"]["w"].clone())
        }
        13 => {
            // A glob may put the frames of its files in a folder.
            let folder = keys(&atlas["frames"])[0].rsplit_once('/').map(|(folder, _)| format!("{folder}/"));
            (upload(&format!("{fresh}.png"), None), at("frames", &(folder.unwrap_or_default() + fresh), ""), json!({}))
        }
        14 => (team(fresh, json!({"new": format!("#{a:03}{b:03}")})), image_of(fresh), file_of(fresh)),
        15 => (team(&own_team?, json!({"rename": fresh})), image_of(fresh), file_of(fresh)),
        _ => (team(own_team.as_ref()?, json!("remove")), image_of(&own_team?), json!(null)),
    })
}

/// An object is expected as an item of a list, and `{}` stands for any object.
fn has(found: &Value, expected: &Value) -> bool {
    match (found, expected) {
        (Value::Array(all), Value::Object(_)) => all.contains(expected),
        (Value::Object(_), Value::Object(keys)) => keys.is_empty(),
        _ => found == expected,
    }
}

fn edit_and_undo(example: &str, choices: &[(usize, [usize; 2])]) {
    let project = commented(example);
    let opened = Opened::start(&project);
    opened.status();
    let (_, latest) = opened.get(&format!("{}latest", opened.root));
    let (_, listed) = opened.get(serde_json::from_slice::<Value>(&latest).unwrap()["project"].as_str().unwrap());
    let listed: Value = serde_json::from_slice(&listed).unwrap();
    let sheets: Vec<&str> = items(&listed["sheets"]).iter().filter_map(|pair| pair[0].as_str()).collect();
    let atlas_of = |sheet: &str| project.read_json(&format!("sheets/{sheet}.json"));

    let mut states = vec![inputs(&project)];
    for (count, &(kind, numbers)) in choices.iter().enumerate() {
        let sheet = sheets[numbers[1] / 7 % sheets.len()];
        let others = || Vec::from_iter(sheets.iter().filter(|other| **other != sheet).map(|other| atlas_of(other)));
        let details = opened.post(&json!({"action": "describe", "sheet": sheet}), b"");
        let fresh = format!("new{count}");
        let Some((action, pointer, expected)) = edit(kind, numbers, &fresh, &atlas_of(sheet), &details) else {
            continue;
        };
        let others_before = others();
        let [w, h] = ["w", "h"].map(|side| details["cell"][side].as_u64().unwrap() as u32);
        opened.saves(Some(sheet), action.clone(), &png(&noise(count as u64, w, h)));

        let now = inputs(&project);
        let story = format!("{example}: {action}\n{}", project.read("bakesheet.json"));
        let found = atlas_of(sheet).pointer(&pointer).cloned().unwrap_or_default();
        assert!(has(&found, &expected), "{pointer} is {found}, not {expected}, in {story}");
        assert_eq!(comments(&now), comments(&states[0]), "{story}");
        assert!(action["edit"].get("team").is_some() || others() == others_before, "{story}");
        if states.last() != Some(&now) {
            states.push(now);
        }
    }
    assert!(states.len() > 1);
    project.run("check", 0);
    for earlier in states.iter().rev().skip(1) {
        opened.saves(None, json!("undo"), b"");
        assert_same_files(&inputs(&project), earlier);
    }
    assert!(opened.status()["undo"].is_null());
}

#[test]
fn edits_keep_comments_have_their_effect_and_can_be_undone() {
    let choices = vec((0..KINDS, [0..1000usize, 0..1000]), 7 * 12);
    let all = |choices: Vec<_>| {
        let examples = ["sample", "aseprite", "character", "fighter", "shop", "maze", "each"];
        for (example, own) in examples.into_iter().zip(choices.chunks(12)) {
            edit_and_undo(example, own);
        }
        Ok(())
    };
    TestRunner::new(proptest::test_runner::Config { max_shrink_iters: 0, ..seeded(2) }).run(&choices, all).unwrap();
}
