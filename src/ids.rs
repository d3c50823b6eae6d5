//! Positions in the lists that stages hand to each other. Each list has its own type, so none is taken for another.

use std::ops::{Index, IndexMut};

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);

        impl $name {
            /// The limits keep every list far shorter than 2^32.
            pub fn new(index: usize) -> Self {
                Self(index as u32)
            }

            #[allow(dead_code, reason = "not every kind of id needs it")]
            pub fn index(self) -> usize {
                self.0 as usize
            }

            /// The id of each item of `list`.
            #[allow(dead_code, reason = "not every kind of id needs it")]
            pub fn all<T>(list: &[T]) -> impl DoubleEndedIterator<Item = Self> + Clone + use<T> {
                (0..list.len()).map(Self::new)
            }
        }

        id!(@index $name, [T]);
        id!(@index $name, Vec<T>);
    };
    (@index $name:ident, $list:ty) => {
        impl<T> Index<$name> for $list {
            type Output = T;

            fn index(&self, id: $name) -> &T {
                &self[id.0 as usize]
            }
        }

        impl<T> IndexMut<$name> for $list {
            fn index_mut(&mut self, id: $name) -> &mut T {
                &mut self[id.0 as usize]
            }
        }
    };
}

id! {
    /// An image file under `source`, in natural order.
    FileId
}
id! {
    /// A frame, in declaration order.
    FrameId
}
id! {
    /// A part of the spec that declares frames: an entry, a mirrored animation or an autotile map.
    GroupId
}
id! {
    /// A rectangle of pixels on the sheet. With `dedupe`, several frames share one.
    ItemId
}
