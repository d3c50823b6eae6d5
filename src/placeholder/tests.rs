use std::collections::HashSet;

use super::*;

const GREYS: [u32; 4] = [0x3a3a3a, 0x6a6a6a, 0x9a9a9a, 0xcccccc];
const SIZES: [(u32, u32); 10] =
    [(8, 8), (9, 11), (12, 12), (16, 16), (17, 17), (24, 24), (32, 32), (64, 64), (16, 24), (32, 16)];

fn palette() -> PaletteColors<'static> {
    PaletteColors {
        ramp: GREYS.map(Rgba::hex).to_vec(),
        shared: vec![("moss", Rgba::hex(0x40a060)), ("ash", Rgba::hex(GREYS[1]))],
    }
}

fn request(name: &str, size: Size) -> PlaceholderRequest<'_> {
    PlaceholderRequest { name, wanted: true, size, ..Default::default() }
}

fn glyphs(names: &[&str]) -> Vec<Glyph> {
    let requests: Vec<_> = names.iter().map(|name| request(name, Size::square(16))).collect();
    plan::plans(&requests, &palette()).iter().map(|plan| plan.glyph).collect()
}

/// Every glyph, for teams and not, with names that give some of them nothing to tell them apart.
fn every_glyph(size: Size) -> Vec<PlaceholderRequest<'static>> {
    let names = ["a", "a_", "ash", "", "猫/é 3", "imp_ne_0", "imp_laden_w", "small_key_off", "bar_top", "x_65535"];
    let mut requests = Vec::new();
    for &(_, glyph) in Glyph::NAMES {
        for (at, name) in names.into_iter().enumerate() {
            let color = (at % 3 == 0).then_some(Rgba::hex(GREYS[at % 4] + 2));
            let step = (at % 4 == 1).then_some(AnimStep { anim: "spin", index: at, count: 12 });
            let plain = PlaceholderRequest { glyph: Some(glyph), color, step, ..request(name, size) };
            requests.extend([PlaceholderRequest { team: true, ..plain.clone() }, plain]);
        }
    }
    requests
}

fn tiles(map: &'static str, kind: TileKind, size: Size) -> Vec<PlaceholderRequest<'static>> {
    kind.tiles()
        .map(|mask| PlaceholderRequest { tile: Some(TileRole::Masked { map, kind, mask }), ..request("t", size) })
        .collect()
}

fn all_differ(images: &[Image]) -> bool {
    images.iter().collect::<HashSet<_>>().len() == images.len()
}

#[test]
fn names_choose_the_glyph() {
    use Glyph::*;
    let found = glyphs(&["impLeft", "ant_sw", "big moss", "map/floor_2", "shop", "zork"]);
    assert_eq!(found, [Figure, Bug, Item, Ground, Building, Label]);
    assert_eq!(glyphs(&["hp_left", "hp_mid", "hp_right", "imp_left", "imp_right"]), [Bar, Bar, Bar, Figure, Figure]);
    assert_eq!(glyphs(&["letter_d", "letter_e"]), [Label, Label]);
}

#[test]
fn facings_come_from_the_name_or_the_animation() {
    let facing = |name, anim| {
        let step = Some(AnimStep { anim, index: 0, count: 2 });
        name::NameHints::read(&PlaceholderRequest { step, ..request(name, Size::square(16)) }).facing
    };
    assert_eq!(facing("imp_0", "walkNorth"), Some((0, -1)));
    assert_eq!(facing("imp_w_0", "walk_north"), Some((-1, 0)));
    assert_eq!(facing("imp up-right 0", "go"), Some((1, -1)));
    assert_eq!(facing("southwest/imp", "go"), Some((-1, 1)));
    assert_eq!(facing("newt", "go"), None);
}

#[test]
fn all_are_visible_and_differ_and_only_teams_touch_the_ramp() {
    let long: Vec<_> = (0..19).map(|at| Rgba::hex(at * 7 % 19 * 0x0e0e0e)).collect();
    let clashing = vec![Rgba::hex(0x140c1c), Rgba::hex(0xfffbe8)];
    for ramp in [palette().ramp, vec![Rgba::hex(GREYS[1])], clashing, long] {
        let palette = PaletteColors { ramp, ..palette() };
        for (w, h) in SIZES.into_iter().chain([(1, 1), (2, 1), (1, 40), (3, 3), (7, 5)]) {
            let requests = every_glyph(Size::new(w, h));
            let images = draw(&requests, &palette);
            assert!(w * h == 1 || all_differ(&images), "{w}x{h}");
            for (request, image) in requests.iter().zip(&images) {
                let colors: Vec<_> = image.colors().into_iter().filter(|color| color.is_visible()).collect();
                assert!(image.size() == request.size && !colors.is_empty(), "{request:?}");
                assert_eq!(colors.iter().any(|color| palette.ramp.contains(color)), request.team, "{request:?}");
                for color in colors.iter().filter(|color| !palette.ramp.contains(color)) {
                    let near = |neutral: &Rgba| (0..3).all(|at| neutral.0[at].abs_diff(color.0[at]) <= 3);
                    assert!(!palette.ramp.iter().any(near), "{color} in {request:?}");
                }
            }
        }
    }
}

#[test]
fn the_longest_frames_are_drawn() {
    for size in [Size::new(16_384, 9), Size::new(9, 16_384)] {
        let with_glyph = |&(name, glyph)| PlaceholderRequest { glyph: Some(glyph), ..request(name, size) };
        let requests: Vec<_> = Glyph::NAMES.iter().map(with_glyph).collect();
        assert!(all_differ(&draw(&requests, &palette())));
    }
}

#[test]
fn thousands_of_equal_requests_differ() {
    for side in [1, 8] {
        assert!(all_differ(&draw(&vec![request("twin", Size::square(side)); 3000], &palette())));
    }
}

#[test]
fn art_arriving_changes_no_other_placeholder() {
    let mut requests = every_glyph(Size::square(8));
    let before = draw(&requests, &palette());
    for (at, request) in requests.iter_mut().enumerate() {
        request.wanted = at % 3 == 2;
    }
    assert!(draw(&requests, &palette()).iter().eq(before.iter().skip(2).step_by(3)));
}

#[test]
fn walkers_differ_by_their_drawing_alone() {
    let facings = ["n", "ne", "e", "se", "s", "sw", "w", "nw"];
    let names: Vec<_> =
        ["imp", "elf", "elf_laden"].iter().flat_map(|who| facings.map(|way| format!("{who}_{way}"))).collect();
    for (glyph, count) in [(Glyph::Figure, 4), (Glyph::Figure, 12), (Glyph::Bug, 4), (Glyph::Bug, 12)] {
        let walk = |name| {
            let base = PlaceholderRequest { team: true, glyph: Some(glyph), ..request(name, Size::square(16)) };
            (0..count).map(move |index| PlaceholderRequest {
                step: Some(AnimStep { anim: "walk", index, count }),
                ..base.clone()
            })
        };
        let requests: Vec<_> = names.iter().flat_map(|name| walk(name)).collect();
        let drawings: Vec<_> =
            plan::plans(&requests, &palette()).iter().map(|plan| render(plan, &palette().ramp)).collect();
        assert!(all_differ(&drawings), "{glyph:?} in {count} steps");
    }
}

#[test]
fn walls_reach_the_middle_of_just_the_sides_that_they_join() {
    for (_, kind) in TileKind::NAMES {
        for (w, h) in SIZES {
            let images =
                draw(&[tiles("a", kind, Size::new(w, h)), tiles("b", kind, Size::new(w, h))].concat(), &palette());
            assert!(all_differ(&images));
            for (mask, image) in kind.tiles().zip(&images) {
                let points = kind.compass(mask);
                for (side, (x, y)) in [(w / 2, 0), (w - 1, h / 2), (w / 2, h - 1), (0, h / 2)].into_iter().enumerate() {
                    let joined = points[side * 2] || points[side * 2 + 1] && points[(side * 2 + 7) % 8];
                    assert_eq!(image.get(x, y).is_visible(), joined, "{kind:?} {mask} at {w}x{h}");
                }
            }
        }
    }
}

#[test]
fn walls_that_may_meet_have_the_same_outline_there() {
    for (_, kind) in TileKind::NAMES {
        for (w, h) in SIZES {
            let images = draw(&tiles("a", kind, Size::new(w, h)), &palette());
            let tiles: Vec<_> = kind.tiles().map(|mask| kind.compass(mask)).zip(&images).collect();
            for ((a, first), (b, second)) in tiles.iter().flat_map(|a| tiles.iter().map(move |b| (a, b))) {
                if [a[1], a[2], a[3]] == [b[7], b[6], b[5]] {
                    assert!((0..h).all(|y| first.get(w - 1, y).alpha() == second.get(0, y).alpha()));
                }
                if [a[5], a[4], a[3]] == [b[7], b[0], b[1]] {
                    assert!((0..w).all(|x| first.get(x, h - 1).alpha() == second.get(x, 0).alpha()));
                }
            }
        }
    }
}

#[test]
fn bars_join_along_their_axis_and_end_in_caps() {
    for (w, h) in SIZES {
        let piece = |key| PlaceholderRequest {
            tile: Some(TileRole::Named { map: "edge", key }),
            ..request("p", Size::new(w, h))
        };
        let [top, mid, bottom] = &draw(&["cap_top", "mid", "cap_bottom"].map(piece), &palette())[..] else {
            unreachable!()
        };
        assert_eq!([top.row(h - 1), mid.row(h - 1)], [mid.row(0), bottom.row(0)], "{w}x{h}");
        assert!(mid.get(w / 2, 0).is_visible() && !mid.get(0, h / 2).is_visible());
        assert!(!top.get(w / 2, 0).is_visible() && !bottom.get(w / 2, h - 1).is_visible());
    }
}

#[test]
fn ground_is_opaque_quiet_and_takes_its_shared_colour() {
    let floor = Rgba::hex(0x1b1410);
    let palette = PaletteColors { shared: vec![("floor", floor)], ..palette() };
    let colors = draw(&[request("floor", Size::square(16))], &palette)[0].colors();
    assert!(colors.len() > 1 && colors.contains(&floor));
    assert!(colors.iter().all(|color| (0..4).all(|at| color.0[at].abs_diff(floor.0[at]) < 12)));
}
