//! The outline of a frame that another tool packed by its shape. Its neighbours may reach into its rectangle.

use crate::raster::Rect;

/// Triangles, in pixels of the page.
#[derive(Clone, Debug, PartialEq)]
pub struct Polygon(Vec<[[f64; 2]; 3]>);

impl Polygon {
    /// `corners` has an x and a y for each corner, and `triangles` three of their indexes for each triangle.
    pub fn new(corners: &[f64], triangles: &[f64]) -> Option<Self> {
        let corner = |index: f64| corners.as_chunks::<2>().0.get(usize::try_from(index as i64).ok()?).copied();
        let (triangles, rest) = triangles.as_chunks::<3>();
        if triangles.is_empty() || !rest.is_empty() {
            return None;
        }
        let triangles = triangles.iter().map(|&[a, b, c]| Some([corner(a)?, corner(b)?, corner(c)?]));
        triangles.collect::<Option<_>>().map(Self)
    }

    /// For each pixel of `rect`, row by row, whether its centre is inside.
    pub fn mask(&self, rect: Rect) -> Vec<bool> {
        let mut mask = vec![false; rect.size().area() as usize];
        for &[a, b, c] in &self.0 {
            let span = |axis: usize, start: u32, end: u32| {
                let least = a[axis].min(b[axis]).min(c[axis]).floor() as u32;
                let most = a[axis].max(b[axis]).max(c[axis]).ceil() as u32;
                least.max(start)..most.min(end)
            };
            for y in span(1, rect.y, rect.bottom()) {
                for x in span(0, rect.x, rect.right()) {
                    let centre = [f64::from(x) + 0.5, f64::from(y) + 0.5];
                    let sides = [side(a, b, centre), side(b, c, centre), side(c, a, centre)];
                    if sides.iter().all(|&side| side >= 0.0) || sides.iter().all(|&side| side <= 0.0) {
                        mask[((y - rect.y) * rect.w + x - rect.x) as usize] = true;
                    }
                }
            }
        }
        mask
    }
}

/// Its sign tells on which side of the line the point is.
fn side(from: [f64; 2], to: [f64; 2], point: [f64; 2]) -> f64 {
    (to[0] - from[0]) * (point[1] - from[1]) - (to[1] - from[1]) * (point[0] - from[0])
}
