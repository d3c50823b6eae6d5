//! Makes the cards for each kind of change.

use super::cards::{Card, CardGroup, CardKind, CardTopic, Step, UnplacedFrame};
use super::image_sets::ImageSetChange;
use super::metadata::{self, BoxOrPoint, FrameDifference};
use super::pixels::FramePair;
use super::scene::{aligned, corner_from_pivot};
use super::tiles::TileChange;
use super::{Change, Comparison, ImageSet, Tone};
use crate::atlas::AtlasAnim;
use crate::raster::Size;

/// Of a longer animation, only the steps from just before its first change are laid out.
const MOST_STEPS: usize = 24;

impl Comparison<'_> {
    /// The cards that do not move. The repainted frames come first, if there are any.
    pub(super) fn card_groups(&self) -> Vec<CardGroup<'_>> {
        use {
            CardKind::{Repaint, Still},
            CardTopic::{Art, Geometry, Tiles},
            Tone::{Added, Changed, Removed},
        };
        let diff = &self.diff;
        let repainted = diff.repainted().map(|frame| self.frame_card(&frame.name, frame.detail(), Repaint, None));
        let canvases = diff.new_canvases().map(|frame| self.frame_card(&frame.name, frame.detail(), Still, None));
        let geometry = diff.geometry.iter().map(|change| self.geometry_card(change));
        let steps = diff.anims.iter().filter_map(|anim| self.steps_card(anim));
        let tiles = diff.tiles.iter().map(|tile| self.tile_card(tile));
        let mut groups = vec![
            CardGroup::new("repainted", Changed, Art, repainted),
            CardGroup::new("added", Added, Art, diff.added.iter().map(|name| self.lone_card(name))),
            CardGroup::new("removed", Removed, Art, diff.removed.iter().map(|name| self.lone_card(name))),
            CardGroup::new("canvas", Changed, Geometry, canvases),
            CardGroup::new("pivots", Changed, Geometry, diff.pivots.iter().map(|change| self.pivot_card(change))),
            CardGroup::new("geometry", Changed, Geometry, geometry),
            CardGroup::new("steps and events", Changed, Geometry, steps),
            CardGroup::new("tiles among their neighbours", Changed, Tiles, tiles),
        ];
        groups.extend(diff.variants.iter().map(|found| self.set_group(ImageSet::Variant(&found.change.name), found)));
        groups
            .extend(diff.companions.iter().map(|found| self.set_group(ImageSet::Companion(&found.change.name), found)));
        let sets = [ImageSet::Base].into_iter().chain(self.new.variants()).chain(self.new.companions());
        groups.extend(sets.map(|set| self.stray_group(set)));
        groups.retain(|group| !group.cards.is_empty());
        groups
    }

    /// For a frame that both sides have.
    fn pair<'a>(&'a self, name: &'a str) -> FramePair<'a> {
        FramePair { name, old: &self.old.atlas.frames[name], new: &self.new.atlas.frames[name] }
    }

    fn aligned_frames<'a>(&'a self, name: &'a str) -> [Vec<UnplacedFrame<'a>>; 2] {
        let FramePair { old, new, .. } = self.pair(name);
        let [old_corner, new_corner] = aligned([old, new]).map(|corner| corner.map(i64::from));
        [vec![(name, old, old_corner)], vec![(name, new, new_corner)]]
    }

    /// A frame before and after, or only on the one side that has `set`.
    fn frame_card<'a>(
        &'a self,
        name: &'a str,
        detail: String,
        kind: CardKind<'a>,
        set: Option<ImageSet<'_>>,
    ) -> Card<'a> {
        let mut sides = self.aligned_frames(name);
        let Some(lacking) = self.sides().iter().position(|side| set.is_some_and(|set| !side.has(set))) else {
            return Card::new(name, vec![FrameDifference::plain(detail)], kind, sides);
        };
        sides[lacking].clear();
        Card::new(name, vec![FrameDifference::plain(detail)], CardKind::Still, sides)
    }

    /// For a frame that only one side has.
    fn lone_card<'a>(&'a self, name: &'a str) -> Card<'a> {
        let sides =
            self.sides().map(|side| Vec::from_iter(side.atlas.frames.get(name).map(|frame| (name, frame, [0; 2]))));
        let notes =
            sides.iter().flatten().map(|(_, frame, _)| FrameDifference::plain(frame.whole().size().to_string()));
        Card::new(name, notes.collect(), CardKind::Still, sides)
    }

    fn pivot_card<'a>(&'a self, Change { name, detail }: &'a Change) -> Card<'a> {
        let FramePair { name, old, new } = self.pair(name);
        let shapes = [old, new].map(|frame| frame.pivot_pixels().map(BoxOrPoint::Cross));
        let sides = [old, new].map(|frame| vec![(name, frame, corner_from_pivot(frame))]);
        Card::new(name, vec![FrameDifference { text: detail.clone(), shapes }], CardKind::Still, sides)
    }

    fn geometry_card<'a>(&'a self, Change { name, .. }: &'a Change) -> Card<'a> {
        Card::new(name, metadata::geometry_notes(&self.pair(name)), CardKind::Still, self.aligned_frames(name))
    }

    /// Each step with its frame, which all meet at their pivots. A flat atlas may name a frame that it lacks.
    fn steps_of(&self, anim: &str) -> [Vec<(usize, UnplacedFrame<'_>)>; 2] {
        self.sides().map(|side| {
            let names = side.atlas.anims.get(anim).map_or(&[][..], |anim| &anim.frames).iter().enumerate();
            let frames = names.filter_map(|(step, name)| Some((step, name.as_str(), side.atlas.frames.get(name)?)));
            frames.map(|(step, name, frame)| (step, (name, frame, corner_from_pivot(frame)))).collect()
        })
    }

    pub(super) fn playing_card<'a>(&'a self, name: &'a str, detail: &str) -> Card<'a> {
        let sides = self.steps_of(name).map(|steps| steps.into_iter().map(|(_, frame)| frame).collect());
        Card::new(name, vec![FrameDifference::plain(detail.to_owned())], CardKind::Playing, sides)
    }

    /// `None` if the animation has the same frames, events and durations, or is on only one side.
    fn steps_card<'a>(&'a self, Change { name, detail }: &'a Change) -> Option<Card<'a>> {
        let anims = [self.old.atlas.anims.get(name)?, self.new.atlas.anims.get(name)?];
        let [old_ms, new_ms] = anims.map(|anim| anim.durations.as_ref());
        let is_retimed = old_ms.zip(new_ms).is_some_and(|(old, new)| old != new);
        let contents = anims.map(|anim| step_contents(anim, is_retimed));
        let [old, new] = &contents;
        if old == new {
            return None;
        }
        // If steps were put in or taken out, those after them only moved.
        let same_start = old.iter().zip(new).take_while(|(old, new)| old == new).count();
        let ends = old[same_start..].iter().rev().zip(new[same_start..].iter().rev());
        let same_end = ends.take_while(|(old, new)| old == new).count();
        let is_changed = |side: usize, step: usize| {
            let is_between = (same_start..contents[side].len() - same_end).contains(&step);
            is_between && (old.len() != new.len() || old[step] != new[step])
        };

        let mut notes = vec![FrameDifference::plain(detail.clone())];
        let longest = old.len().max(new.len());
        let mut shown = self.steps_of(name);
        if longest > MOST_STEPS {
            let first = same_start.saturating_sub(2).min(longest - MOST_STEPS);
            shown.iter_mut().for_each(|steps| steps.retain(|(step, _)| (first..first + MOST_STEPS).contains(step)));
            notes.push(FrameDifference::plain(format!("only steps {first} to {} are shown", first + MOST_STEPS - 1)));
        }
        let describe = |side: usize, step: usize| {
            let label = format!("{step} {}", contents[side][step].1.join(", ")).trim_end().to_owned();
            Step { label, is_changed: is_changed(side, step) }
        };
        let steps = [0, 1].map(|side| shown[side].iter().map(|&(step, _)| describe(side, step)).collect());
        let sides = shown.map(|steps| steps.into_iter().map(|(_, frame)| frame).collect());
        Some(Card::new(name, notes, CardKind::Steps(steps), sides))
    }

    fn tile_card<'a>(&'a self, TileChange { map, key, patch }: &'a TileChange) -> Card<'a> {
        let tiles = self.sides().map(|side| {
            let tile = |(key, place): &(String, [i32; 2])| {
                let name = side.atlas.autotiles[map].get(key)?;
                Some((name.as_str(), side.atlas.frames.get(name)?, place.map(i64::from)))
            };
            patch.iter().filter_map(tile).collect::<Vec<_>>()
        });
        let sizes = tiles.iter().flatten().map(|(_, frame, _)| frame.whole().size());
        let cell = sizes.fold(Size::default(), Size::covering);
        let in_pixels =
            |(name, frame, [x, y]): UnplacedFrame<'a>| (name, frame, [x * i64::from(cell.w), y * i64::from(cell.h)]);
        let [old, new] = self.sides().map(|side| &side.atlas.autotiles[map][key]);
        let detail =
            if old == new { format!("tile {key} of {map}") } else { format!("tile {key} of {map}, was {old}") };
        let sides = tiles.map(|tiles| tiles.into_iter().map(in_pixels).collect());
        Card::new(new, vec![FrameDifference::plain(detail)], CardKind::Still, sides)
    }

    fn set_group<'a>(&'a self, set: ImageSet<'a>, found: &'a ImageSetChange) -> CardGroup<'a> {
        let kind = if let ImageSet::Companion(_) = set { "companion" } else { "colours of" };
        let tone = match self.sides().map(|side| side.has(set)) {
            [false, _] => Tone::Added,
            [_, false] => Tone::Removed,
            _ => Tone::Changed,
        };
        let card = |frame: &'a Change| self.frame_card(&frame.name, frame.detail.clone(), CardKind::Repaint, Some(set));
        let heading = format!("{kind} {}", set.name());
        let cards = found.frames.iter().map(card);
        CardGroup { detail: Some(&found.change.detail), ..CardGroup::new(&heading, tone, CardTopic::Set(set), cards) }
    }

    fn stray_group<'a>(&'a self, set: ImageSet<'a>) -> CardGroup<'a> {
        let mut cards = Vec::new();
        for change in &self.diff.pages {
            let is_in_set = set.image_of(&self.new.atlas.pages[change.page]) == Some(change.image.as_str());
            if let Some(stray) = change.stray.as_ref().filter(|_| is_in_set) {
                let sides = [(); 2].map(|()| vec![(change.image.as_str(), &stray.window, [0; 2])]);
                let notes = vec![FrameDifference::plain(change.detail.clone())];
                cards.push(Card::new(&change.image, notes, CardKind::Stray(&stray.changed), sides));
            }
        }
        let of_set = if set == ImageSet::Base { String::new() } else { format!(" of {}", set.name()) };
        CardGroup::new(&format!("outside the frames{of_set}"), Tone::Changed, CardTopic::Stray(set), cards)
    }
}

/// Each step's frame and what its label says.
fn step_contents(anim: &AtlasAnim, with_durations: bool) -> Vec<(&str, Vec<String>)> {
    let mut steps: Vec<_> = anim.frames.iter().map(|frame| (frame.as_str(), Vec::new())).collect();
    for event in &anim.events {
        if let Some((_, label)) = steps.get_mut(event.step) {
            label.push(event.name.clone());
        }
    }
    for ((_, label), ms) in steps.iter_mut().zip(anim.durations.iter().flatten()).filter(|_| with_durations) {
        label.push(format!("({ms} ms)"));
    }
    steps
}
