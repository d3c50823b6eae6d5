//! Random histories of a project: no work is ever lost, and nothing else ever needs `--force`.

use std::collections::BTreeMap;

use proptest::prelude::*;
use serde_json::json;

use crate::ownership::kill_pack;
use crate::support::{Project, color, noise, png, seeded};

#[derive(Clone, Debug)]
enum Event {
    Draw {
        frame: u8,
        seed: u8,
    },
    /// Each bit turns a team or an export on.
    Configure(u8),
    Pack,
    Kill {
        spins: usize,
    },
    /// Re-encodes each PNG, and gives each text Windows line ends.
    Optimise,
    /// Paints on an output, or adds to it. The number picks which.
    Edit(usize),
    /// Two branches each draw a frame and pack, and one also changes the settings. Git then merges them.
    Merge {
        seed: u8,
        settings: u8,
    },
}

fn event() -> impl Strategy<Value = Event> {
    prop_oneof![
        3 => (0..4_u8, any::<u8>()).prop_map(|(frame, seed)| Event::Draw { frame, seed }),
        3 => (0..64_u8).prop_map(Event::Configure),
        4 => Just(Event::Pack),
        2 => (0..30_usize).prop_map(|spins| Event::Kill { spins }),
        1 => Just(Event::Optimise),
        1 => (0..100_usize).prop_map(Event::Edit),
        1 => (any::<u8>(), 0..64_u8).prop_map(|(seed, settings)| Event::Merge { seed, settings }),
    ]
}

struct History {
    project: Project,
    /// The outputs that hold someone's work, as they were saved.
    work: BTreeMap<String, Vec<u8>>,
}

impl History {
    fn outputs(&self) -> Vec<String> {
        let files = self.project.files().into_keys();
        files.filter(|file| file.starts_with("sheet") && file != "sheet.json" && !file.contains("/.")).collect()
    }

    fn configure(&self, bits: u8) {
        let is_on = |bit: usize| bits >> bit & 1 == 1;
        let teams = [("red", "#a83228"), ("blue", "#2a5aa8")].into_iter().enumerate().filter(|&(bit, _)| is_on(bit));
        let teams: BTreeMap<_, _> = teams.map(|(_, team)| team).collect();
        let exports = ["css", "frames", "gif", "libgdx"].into_iter().enumerate().filter(|&(bit, _)| is_on(2 + bit));
        let exports: Vec<_> = exports.map(|(_, export)| export).collect();
        let frames = json!([{"name": "f{0..5}", "team": true}]);
        self.project.palette(json!({"teams": teams}));
        self.project.spec(json!({"frames": frames, "anims": {"walk": {"frames": "f{0..2}"}}, "exports": exports}));
    }

    fn draw(&self, frame: u8, seed: u8) {
        self.project.art(&format!("f{frame}.png"), &noise(seed.into(), 16, 16));
    }

    fn assert_work_is_kept(&self) {
        let files = self.project.files();
        for (file, bytes) in &self.work {
            assert!(files.get(file) == Some(bytes), "the work in {file} is lost");
        }
    }

    /// If `pack` refuses, the user gives up the work in the files that it names.
    fn pack(&mut self) {
        let output = self.project.try_run("pack");
        self.assert_work_is_kept();
        if output.code != 0 {
            let named: Vec<String> = self.work.keys().filter(|file| output.stderr.contains(*file)).cloned().collect();
            assert!(!named.is_empty(), "a needless refusal: {}", output.stderr);
            for file in named {
                self.work.remove(&file);
                self.project.remove(&file);
            }
            return self.pack();
        }
        self.project.run("check", 0);
        let staged = self.project.files().into_keys().find(|file| file.contains(".bakesheet-staged-"));
        assert_eq!(staged, None);
    }

    fn edit(&mut self, pick: usize) {
        let mut outputs = self.outputs();
        outputs.retain(|file| !file.ends_with(".gif"));
        let Some(file) = outputs.get(pick % outputs.len().max(1)) else { return };
        if file.ends_with(".png") {
            self.project.paint(file, [pick as u32 % 16, 3, 1, 1], color(0xfe01fd));
        } else {
            self.project.write(file, self.project.read(file) + "a line of my own\n");
        }
        self.work.insert(file.clone(), self.project.files()[file].clone());
    }

    fn optimise(&self) {
        for file in self.outputs().iter().filter(|file| !self.work.contains_key(*file) && !file.ends_with(".gif")) {
            if file.ends_with(".png") {
                self.project.write(file, png(&self.project.image(file)));
            } else {
                self.project.write(file, self.project.read(file).replace("\r\n", "\n").replace('\n', "\r\n"));
            }
        }
    }

    fn merge(&mut self, seed: u8, settings: u8) {
        // The branches start from a sheet that is up to date, and has no work in it.
        self.pack();
        for file in std::mem::take(&mut self.work).keys() {
            self.project.remove(file);
        }
        let git = |history: &Self, steps: &[&str]| {
            for step in steps {
                assert!(history.project.git(step), "git {step}");
            }
        };
        let commit = ["add --all", "commit --allow-empty --message art"];
        git(self, &["init --quiet --initial-branch main", commit[0], commit[1], "checkout -B other"]);
        self.draw(4, seed);
        self.configure(settings);
        self.pack();
        git(self, &[commit[0], commit[1], "checkout main"]);
        self.draw(5, seed);
        self.pack();
        git(self, &commit);
        // It mostly ends in conflicts, which are left for `pack`.
        self.project.git("merge --no-edit other");
        self.pack();
        git(self, &commit);
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn no_history_loses_work_or_needs_force(settings in 0..64_u8, events in prop::collection::vec(event(), 4..14)) {
        let mut history = History { project: Project::new(), work: BTreeMap::new() };
        history.configure(settings);
        history.pack();
        for event in events {
            match event {
                Event::Draw { frame, seed } => history.draw(frame, seed),
                Event::Configure(bits) => history.configure(bits),
                Event::Pack => history.pack(),
                Event::Kill { spins } => _ = kill_pack(&history.project, spins),
                Event::Optimise => history.optimise(),
                Event::Edit(pick) => history.edit(pick),
                Event::Merge { seed, settings } => history.merge(seed, settings),
            }
            history.assert_work_is_kept();
        }
        history.pack();
    }
}
