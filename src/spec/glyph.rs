//! The placeholder drawings that a spec can ask for by name.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Glyph {
    Figure,
    Bug,
    Wall,
    Bar,
    Ground,
    Item,
    Building,
    Label,
}

impl Glyph {
    pub const NAMES: &'static [(&'static str, Self)] = &[
        ("figure", Self::Figure),
        ("bug", Self::Bug),
        ("wall", Self::Wall),
        ("bar", Self::Bar),
        ("ground", Self::Ground),
        ("item", Self::Item),
        ("building", Self::Building),
        ("label", Self::Label),
    ];
}
