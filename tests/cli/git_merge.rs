//! With `git-setup`, branches merge to a clean and fresh commit.

use image::imageops;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::{Output, Project, color, noise, output_of, seeded, solid};

pub fn git(project: &Project, arguments: &str) -> Output {
    output_of(project.command("git").env("GIT_EDITOR", "true").args(arguments.split_whitespace()))
}

/// Two frames and two teams, packed and committed, in a clone that is set up.
pub fn set_up(mut spec: Value) -> Project {
    spec["out"] = json!("sheets");
    let project = Project::with_two_teams(spec);
    project.art("knight.png", &noise(1, 16, 16));
    project.art("coin.png", &noise(2, 16, 16));
    project.art("tiles.png", &noise(3, 64, 16));
    project.run("pack", 0);
    project.commit();
    project.run("git-setup", 0);
    project
}

pub fn plain() -> Project {
    set_up(json!({"ignore": "tiles.png", "exports": ["pixi"]}))
}

pub fn tileset() -> Project {
    set_up(json!({"frames": [{"name": "tile_{0..2}", "from": "tiles.png", "slice": {"columns": 3}}, "knight", "coin"]}))
}

pub fn save(project: &Project) {
    project.run("pack", 0);
    project.commit();
}

pub fn on_branch(project: &Project, name: &str, change: impl FnOnce()) {
    assert!(project.git(&format!("checkout -b {name} main")));
    change();
    save(project);
}

/// The branches `x` and `y` each repaint one frame, and `y` is checked out.
pub fn diverge(project: &Project) {
    on_branch(project, "x", || project.art("knight.png", &noise(11, 16, 16)));
    on_branch(project, "y", || project.art("coin.png", &noise(12, 16, 16)));
}

/// Returns all that git said.
pub fn settles(project: &Project, arguments: &str) -> String {
    let done = git(project, arguments);
    let said = done.stdout + &done.stderr;
    assert_eq!(done.code, 0, "git {arguments}: {said}");
    assert_eq!(git(project, "status --porcelain").stdout, "", "{said}");
    assert_eq!(project.try_run("check").code, 0, "{said}");
    said
}

/// Returns all that git said.
pub fn conflicts(project: &Project, arguments: &str, files: &[&str]) -> String {
    let done = git(project, arguments);
    assert_eq!(Vec::from_iter(git(project, "diff --name-only --diff-filter=U").stdout.lines()), files);
    assert_ne!(done.code, 0);
    done.stdout + &done.stderr
}

fn id(project: &Project, revision: &str) -> String {
    git(project, &format!("rev-parse {revision}")).stdout
}

#[test]
fn each_way_to_join_branches_ends_clean_and_fresh() {
    for how in ["merge x", "pull --no-rebase . x", "pull --rebase . x", "rebase x", "rebase --apply x", "cherry-pick x"]
    {
        let project = plain();
        diverge(&project);
        let theirs = id(&project, "x");
        settles(&project, how);
        assert_eq!(id(&project, "x"), theirs);
        assert_eq!(project.image("source/knight.png"), noise(11, 16, 16), "{how}");
        assert_eq!(git(&project, "log -1 --format=%an").stdout, "test\n");
    }
}

#[test]
fn a_merge_that_is_committed_later_and_a_revert_are_packed_too() {
    for how in ["merge --squash x", "merge --no-commit x", "cherry-pick --no-commit x"] {
        let project = plain();
        diverge(&project);
        assert!(project.git(how));
        settles(&project, "commit --message joined");
    }
    let project = plain();
    diverge(&project);
    settles(&project, "cherry-pick x");
    settles(&project, "revert HEAD~1");
    assert_eq!(project.image("source/coin.png"), noise(2, 16, 16));
}

#[test]
fn a_commit_that_only_packs_is_picked_like_any_other() {
    let project = plain();
    on_branch(&project, "x", || {
        project.art("knight.png", &solid(1));
        project.commit();
    });
    on_branch(&project, "y", || project.art("coin.png", &solid(2)));
    settles(&project, "cherry-pick main..x");
}

#[test]
fn an_ordinary_commit_and_a_fast_forward_stay_stale() {
    let project = plain();
    diverge(&project);
    assert!(project.git("merge --no-commit x") && project.git("merge --abort"));
    project.art("knight.png", &solid(1));
    project.commit();
    assert_eq!(git(&project, "show --name-only --format=").stdout, "source/knight.png\n");
    let stale = id(&project, "y");
    for how in ["merge y", "rebase y", "cherry-pick --ff main..y"] {
        assert!(project.git("checkout --detach main") && project.git(how));
        assert_eq!(id(&project, "HEAD"), stale, "{how}");
    }
}

#[test]
fn a_rebase_that_drops_its_commit_does_not_amend_the_other_branch() {
    let project = plain();
    assert!(project.git("checkout -b y"));
    project.art("coin.png", &solid(1));
    project.commit();
    assert!(project.git("checkout --detach main"));
    project.art("coin.png", &solid(1));
    project.art("knight.png", &solid(2));
    project.commit();
    let onto = id(&project, "HEAD");
    assert!(project.git(&format!("rebase {onto} y")));
    assert_eq!(id(&project, "y"), onto);
}

#[test]
fn uncommitted_work_is_neither_committed_nor_lost() {
    let project = plain();
    on_branch(&project, "x", || project.art("knight.png", &noise(11, 16, 16)));
    on_branch(&project, "y", || apply(&project, Change::AddTeam, 0, 0));
    project.art("sketch.png", &noise(7, 16, 16));
    project.art("coin.png", &noise(8, 16, 16));
    let sheet = "sheets/sheet.team0.png";
    project.paint(sheet, [0, 0, 2, 2], color(0x123456));
    let painted = project.image(sheet);

    let done = git(&project, "merge x");
    assert!(done.code == 0 && done.stderr.contains(&format!("kept your uncommitted {sheet}")), "{}", done.stderr);
    let status = git(&project, "status --porcelain").stdout;
    assert_eq!(status, format!(" M {sheet}\n M source/coin.png\n?? source/sketch.png\n"));
    assert_eq!((project.image(sheet), project.image("source/coin.png")), (painted, noise(8, 16, 16)));
    settles(&project, "stash --include-untracked");
}

#[test]
fn committed_paint_on_a_sheet_is_a_conflict() {
    for (painted, merged) in [("x", "x"), ("y", "x")] {
        let project = plain();
        diverge(&project);
        assert!(project.git(&format!("checkout {painted}")));
        project.paint("sheets/sheet.png", [0, 0, 2, 2], color(0x123456));
        project.commit();
        assert!(project.git("checkout y"));
        assert!(conflicts(&project, &format!("merge {merged}"), &["sheets/sheet.png"]).contains("bakesheet adopt"));
    }
}

#[test]
fn paint_from_before_the_last_pack_is_taken_without_its_older_frames() {
    for is_merged in [true, false] {
        let project = plain();
        assert!(project.git("checkout -b x"));
        project.paint("sheets/sheet.png", [17, 1, 1, 1], color(0x123456));
        let painted = std::fs::read(project.path("sheets/sheet.png")).unwrap();
        project.commit();
        assert!(project.git("checkout main"));
        project.art("coin.png", &noise(12, 16, 16));
        if is_merged {
            project.art("gem.png", &noise(13, 16, 16));
            save(&project);
            conflicts(&project, "merge x", &["sheets/sheet.png"]);
            assert!(project.git("checkout --theirs sheets/sheet.png"));
        } else {
            project.run("pack", 0);
            project.write("sheets/sheet.png", painted);
        }
        project.refuses("adopt", &["older drawing", "`coin`", "`knight`"]);
        project.run("adopt --frame knight", 0);
        let mut knight = noise(1, 16, 16);
        knight.put_pixel(1, 1, color(0x123456));
        assert_eq!([project.image("source/coin.png"), project.image("source/knight.png")], [noise(12, 16, 16), knight]);
        project.run("check", 0);
    }
}

#[test]
fn an_optimised_sheet_still_merges() {
    let project = plain();
    diverge(&project);
    for branch in ["x", "y"] {
        assert!(project.git(&format!("checkout {branch}")));
        project.paint("sheets/sheet.png", [0, 0, 0, 0], color(0));
        project.commit();
    }
    settles(&project, "merge x");
}

#[test]
fn a_pack_that_fails_says_what_to_run_and_that_needs_no_force() {
    let project = plain();
    on_branch(&project, "x", || {
        let anims = json!({"spin": {"frames": ["coin"]}});
        project.spec(json!({"out": "sheets", "ignore": "tiles.png", "exports": ["pixi", "css"], "anims": anims}));
    });
    on_branch(&project, "y", || project.remove("source/coin.png"));
    let done = git(&project, "merge x");
    assert!(done.code == 0 && done.stderr.contains("run `bakesheet pack bakesheet.json`"), "{}", done.stderr);
    assert_eq!(git(&project, "status --porcelain").stdout, "");
    project.art("coin.png", &solid(5));
    project.run("pack", 0);
}

#[test]
fn a_removed_teams_sheet_goes_however_its_conflict_is_resolved() {
    let project = plain();
    on_branch(&project, "x", || {
        let mut palette = project.read_json("palette.json");
        palette["teams"].as_object_mut().unwrap().remove("blue");
        project.palette(palette);
    });
    on_branch(&project, "y", || project.art("coin.png", &solid(1)));
    assert!(!project.git("merge x") && project.git("add --all"));
    settles(&project, "commit --no-edit");
    assert!(!project.path("sheets/sheet.blue.png").exists());
}

#[test]
fn sheets_that_git_ignores_are_not_committed() {
    for (ignored, tracked) in [("sheets", 0), ("*.red.png", 6)] {
        let project = plain();
        project.write(".gitignore", ignored);
        assert!(project.git("rm -r --cached sheets"));
        project.commit();
        diverge(&project);
        assert!(project.git("merge x"));
        let files = git(&project, "ls-files sheets").stdout;
        assert!(files.lines().count() == tracked && !files.contains("red.png"), "{files}");
    }
}

#[test]
fn a_stable_tile_that_must_move_is_named() {
    let project = set_up(json!({"layout": "stable", "ignore": "tiles.png"}));
    on_branch(&project, "x", || project.art("axe.png", &solid(1)));
    on_branch(&project, "y", || project.art("sword.png", &solid(2)));
    let said = settles(&project, "merge x");
    assert!(said.contains("1 frame moved: `sword`"), "{said}");
    assert!(project.read("bakesheet.lock").ends_with("\"axe\" 2,0\n\"coin\" 0,0\n\"knight\" 1,0\n\"sword\" 3,0\n"));
}

#[test]
fn a_tileset_merges_piece_by_piece_also_where_no_frame_is_named_yet() {
    let project = tileset();
    let taller = |tile: u32, seed| {
        let mut image = image::RgbaImage::new(64, 32);
        imageops::replace(&mut image, &project.image("source/tiles.png"), 0, 0);
        imageops::replace(&mut image, &noise(seed, 16, 16), (16 * tile).into(), 16);
        project.art("tiles.png", &image);
    };
    on_branch(&project, "x", || {
        project.paint("source/tiles.png", [0, 0, 16, 16], color(1));
        taller(0, 21);
    });
    on_branch(&project, "y", || {
        project.paint("source/tiles.png", [32, 0, 3, 3], color(2));
        taller(1, 22);
    });
    settles(&project, "merge x");
    let merged = project.image("source/tiles.png");
    let tile = |x, y| imageops::crop_imm(&merged, x, y, 16, 16).to_image();
    assert_eq!([tile(0, 0), tile(0, 16), tile(16, 16)], [solid(1), noise(21, 16, 16), noise(22, 16, 16)]);
    assert_eq!(*merged.get_pixel(34, 2), color(2));
}

#[test]
fn an_indexed_tileset_keeps_its_table_and_its_indexes() {
    // The table has one colour twice.
    let table = [9, 9, 9, 200, 0, 0, 200, 0, 0, 0, 200, 0];
    let indexed = |tiles: [u8; 4]| {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, 64, 16);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(&table[..]);
        let indexes = Vec::from_iter((0..64 * 16).map(|at| tiles[at % 64 / 16]));
        encoder.write_header().unwrap().write_image_data(&indexes).unwrap();
        file
    };
    let project = tileset();
    project.write("source/tiles.png", indexed([0, 0, 0, 0]));
    save(&project);
    on_branch(&project, "x", || project.write("source/tiles.png", indexed([2, 0, 0, 0])));
    on_branch(&project, "y", || project.write("source/tiles.png", indexed([0, 3, 0, 1])));
    settles(&project, "merge x");

    let file = std::fs::read(project.path("source/tiles.png")).unwrap();
    let mut reader = png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap();
    assert_eq!(reader.info().palette.as_deref(), Some(&table[..]));
    let row = reader.next_row().unwrap().unwrap();
    assert_eq!(Vec::from_iter(row.data().iter().step_by(16).copied()), [2, 3, 0, 1]);
}

#[test]
fn two_changes_to_one_piece_leave_only_that_piece_to_resolve() {
    let project = tileset();
    on_branch(&project, "x", || {
        project.paint("source/tiles.png", [16, 0, 4, 4], color(0xff0000));
        project.paint("source/tiles.png", [0, 0, 16, 16], color(1));
    });
    on_branch(&project, "y", || project.paint("source/tiles.png", [28, 12, 4, 4], color(0x00ff00)));
    let said = conflicts(&project, "rebase x", &["source/tiles.png"]);
    assert!(
        said.contains("both sides changed tile_1. See base, ours and theirs in .git/bakesheet/conflicts/"),
        "{said}"
    );
    let picture = project.image(".git/bakesheet/conflicts/source/tiles.png");
    for paint in [0xff0000, 0x00ff00] {
        assert_eq!(picture.pixels().filter(|&&pixel| pixel == color(paint)).count(), 48 * 48);
    }
    assert_eq!(*project.image("source/tiles.png").get_pixel(0, 0), color(1));
    project.paint("source/tiles.png", [28, 12, 4, 4], color(0x00ff00));
    assert!(project.git("add source/tiles.png"));
    settles(&project, "rebase --continue");
}

#[test]
fn two_drawings_of_one_frame_are_a_conflict_that_names_it() {
    for (file, how, then) in
        [("knight", "merge x", "commit --no-edit"), ("axe", "cherry-pick x", "cherry-pick --continue")]
    {
        let project = plain();
        on_branch(&project, "x", || project.art(&format!("{file}.png"), &solid(1)));
        on_branch(&project, "y", || project.art(&format!("{file}.png"), &solid(2)));
        let source = format!("source/{file}.png");
        assert!(conflicts(&project, how, &[&source]).contains(&format!("both sides changed the file of {file}.")));
        assert!(project.path(&format!(".git/bakesheet/conflicts/{source}")).is_file());
        assert!(project.git(&format!("checkout --theirs {source}")) && project.git("add source"));
        settles(&project, then);
    }
}

#[derive(Clone, Copy, Debug)]
enum Change {
    Repaint,
    Add,
    Remove,
    PaintTile,
    AddTeam,
    AddExport,
}

/// Side 0 and side 1 never change the same thing.
fn apply(project: &Project, change: Change, side: usize, step: usize) {
    let seed = (100 + 10 * side + step) as u64;
    let own = ["knight.png", "coin.png"][side];
    match change {
        Change::Repaint => project.art(own, &noise(seed, 16, 16)),
        Change::Add => project.art(&format!("new{step}_{side}.png"), &noise(seed, 16, 16)),
        Change::Remove if project.path("source").join(own).exists() => project.remove(&format!("source/{own}")),
        Change::AddTeam if side == 0 => {
            let mut palette = project.read_json("palette.json");
            palette["teams"][format!("team{step}")] = json!(format!("#30a0{seed:02x}"));
            project.palette(palette);
        }
        Change::AddExport if side == 1 && project.read_json("bakesheet.json")["exports"] == json!(["pixi"]) => {
            let mut spec = project.read_json("bakesheet.json");
            spec["exports"] = json!(["pixi", "css", "frames"]);
            project.spec(spec);
        }
        _ => project.paint("source/tiles.png", [16 * side as u32 + step as u32, 0, 3, 3], color(seed as u32)),
    }
}

fn changes() -> impl Strategy<Value = Vec<Change>> {
    use Change::*;
    prop::collection::vec(prop::sample::select(vec![Repaint, Add, Remove, PaintTile, AddTeam, AddExport]), 1..4)
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn random_branches_join_to_a_fresh_pack_of_the_merged_sources(
        sides in [changes(), changes()],
        layout in prop::sample::select(vec!["grid", "tight", "stable"]),
        how in prop::sample::select(vec!["merge x", "rebase x", "cherry-pick main..x"]),
    ) {
        let frames = json!([{"name": "tile_{0..3}", "from": "tiles.png", "slice": {}}, {"files": "*", "exclude": "tiles.png"}]);
        let start = || {
            let project = set_up(json!({"layout": layout, "frames": frames, "exports": ["pixi"]}));
            project.art("keep.png", &solid(9));
            save(&project);
            project
        };
        let (project, expected) = (start(), start());
        for (side, branch) in ["x", "y"].into_iter().enumerate() {
            assert!(project.git(&format!("checkout -b {branch} main")));
            for (step, &change) in sides[side].iter().enumerate() {
                apply(&project, change, side, step);
                apply(&expected, change, side, step);
                save(&project);
            }
        }
        settles(&project, how);

        // Where a new stable tile goes depends on which came first.
        if layout == "stable" {
            let old_tiles = expected.read("bakesheet.lock");
            let lock = project.read("bakesheet.lock");
            prop_assert!(old_tiles.lines().all(|line| lock.lines().any(|kept| kept == line)), "{lock}");
            expected.write("bakesheet.lock", lock);
        }
        std::fs::remove_dir_all(expected.path("sheets")).unwrap();
        expected.run("pack", 0);
        let sheets = |project: &Project| crate::support::files_in(&project.path("sheets"));
        prop_assert_eq!(Vec::from_iter(sheets(&project).into_keys()), Vec::from_iter(sheets(&expected).into_keys()));
        prop_assert!(sheets(&project) == sheets(&expected));
    }
}
