//! Imitates the parts of Bevy that the manual's snippet names, so that the snippet is type-checked.

pub mod sprite {
    pub struct Anchor(pub super::prelude::Vec2);
}

pub mod prelude {
    use std::marker::PhantomData;

    pub type Vec2 = (f32, f32);
    pub type UVec2 = (u32, u32);
    pub type Res<'a, T> = &'a T;
    pub type ResMut<'a, T> = Box<T>;

    pub struct App;
    pub struct AssetServer;
    pub struct Assets<T>(PhantomData<T>);
    pub struct Commands;
    pub struct DefaultPlugins;
    pub struct Handle<T>(PhantomData<T>);
    pub struct Image;
    pub struct ImagePlugin;
    pub struct Sprite;
    pub struct Startup;
    pub struct URect;

    pub struct TextureAtlas {
        pub layout: Handle<TextureAtlasLayout>,
        pub index: usize,
    }

    pub struct TextureAtlasLayout {
        pub size: UVec2,
        pub textures: Vec<URect>,
    }

    impl App {
        pub fn new() -> Self { Self }
        pub fn add_plugins(&mut self, _: DefaultPlugins) -> &mut Self { self }
        pub fn add_systems<F>(&mut self, _: Startup, _: F) -> &mut Self { self }
        pub fn run(&mut self) {}
    }

    impl AssetServer {
        pub fn load<T>(&self, _: &'static str) -> Handle<T> { Handle(PhantomData) }
    }

    impl<T> Assets<T> {
        pub fn add(&mut self, _: T) -> Handle<T> { Handle(PhantomData) }
    }

    impl Commands {
        pub fn spawn<B>(&mut self, _: B) {}
    }

    impl DefaultPlugins {
        pub fn set(self, _: ImagePlugin) -> Self { self }
    }

    impl ImagePlugin {
        pub fn default_nearest() -> Self { Self }
    }

    impl Sprite {
        pub fn from_atlas_image(_: Handle<Image>, _: TextureAtlas) -> Self { Self }
    }

    impl URect {
        pub fn new(_: u32, _: u32, _: u32, _: u32) -> Self { Self }
    }
}
