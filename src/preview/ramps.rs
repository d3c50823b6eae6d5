//! The palette's colours, as each kind of vision sees them.

use serde_json::{Value, json};

use crate::palette::Palette;
use crate::raster::Rgba;
use crate::raster::vision::{VISIONS, simulated};

/// `null` for a project with no palette.
pub fn describe(palette: &Palette) -> Value {
    if palette.files.is_empty() {
        return Value::Null;
    }
    let colors = &palette.colors;
    let ramp = |name: &str, ramp: &[Rgba]| json!([name, ramp.iter().copied().map(as_seen).collect::<Value>()]);
    let teams = palette.teams.iter().map(|team| ramp(&team.name, &team.ramp));
    json!({
        "visions": VISIONS.map(|vision| vision.0),
        "slots": colors.slots.iter().filter_map(|(slot, color)| color.map(|_| slot.as_str())).collect::<Value>(),
        "ramps": std::iter::once(ramp("neutral", &colors.ramp())).chain(teams).collect::<Value>(),
        "shared": colors.shared.iter().map(|(name, &color)| json!([name, as_seen(color)])).collect::<Value>(),
    })
}

fn as_seen(color: Rgba) -> Value {
    VISIONS.iter().map(|vision| simulated(color, &vision.1).to_string()).collect()
}
