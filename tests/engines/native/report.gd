# Loads the resources of the sheet that is named after `--`, and writes what Godot made of them to report.json.
extends SceneTree

const NEIGHBORS = [
	Vector2i(0, -1), Vector2i(1, -1), Vector2i(1, 0), Vector2i(1, 1),
	Vector2i(0, 1), Vector2i(-1, 1), Vector2i(-1, 0), Vector2i(-1, -1),
]


func _initialize() -> void:
	var stem := "res://" + OS.get_cmdline_user_args()[0]
	var report := {"anims": anims(load(stem + ".frames.tres"))}
	if ResourceLoader.exists(stem + ".tileset.tres"):
		var tile_set: TileSet = load(stem + ".tileset.tres")
		report.tiles = tiles(tile_set)
		report.painted = range(tile_set.get_terrain_sets_count()).map(func(index): return paint(tile_set, index))
	FileAccess.open("res://report.json", FileAccess.WRITE).store_string(JSON.stringify(report))
	quit()


func picture(texture: Texture2D, region: Rect2i, size: Vector2i, offset := Vector2i.ZERO) -> Dictionary:
	var page := texture.get_image()
	page.convert(Image.FORMAT_RGBA8)
	var whole := Image.create_empty(size.x, size.y, false, Image.FORMAT_RGBA8)
	whole.blend_rect(page, region, offset)
	return {"width": size.x, "height": size.y, "hex": whole.get_data().hex_encode()}


func anims(frames: SpriteFrames) -> Array:
	var all := []
	for anim in frames.get_animation_names():
		var steps := []
		for step in frames.get_frame_count(anim):
			var texture: AtlasTexture = frames.get_frame_texture(anim, step)
			var pivot: Vector2 = texture.get_meta("pivot", -Vector2.ONE)
			steps.append({
				"frame": texture.resource_name,
				"ms": roundi(1000 * frames.get_frame_duration(anim, step) / frames.get_animation_speed(anim)),
				"pivot": [pivot.x, pivot.y],
				"picture": picture(texture.atlas, texture.region, texture.get_size(), texture.margin.position),
			})
		all.append({"name": anim, "loop": frames.get_animation_loop(anim), "steps": steps})
	return all


func tiles(tile_set: TileSet) -> Array:
	var all := []
	for page in tile_set.get_source_count():
		var source: TileSetAtlasSource = tile_set.get_source(page)
		for index in source.get_tiles_count():
			var at := source.get_tile_id(index)
			var steps := []
			for step in source.get_tile_animation_frames_count(at):
				var region := source.get_tile_texture_region(at, step)
				var ms := roundi(1000 * source.get_tile_animation_frame_duration(at, step))
				steps.append({"ms": ms, "picture": picture(source.texture, region, region.size)})
			for alternative in source.get_alternative_tiles_count(at):
				all.append({"frame": source.get_tile_data(at, alternative).get_custom_data("frame"), "steps": steps})
	return all


# The frame that the terrain brush picks for a cell, for each set of painted neighbours.
func paint(tile_set: TileSet, terrain_set: int) -> Array:
	var layer := TileMapLayer.new()
	layer.tile_set = tile_set
	var picked := []
	for mask in 256:
		var cells: Array[Vector2i] = [Vector2i.ZERO]
		for point in 8:
			if mask >> point & 1:
				cells.append(NEIGHBORS[point])
		layer.clear()
		layer.set_cells_terrain_connect(cells, terrain_set, 0)
		picked.append(layer.get_cell_tile_data(Vector2i.ZERO).get_custom_data("frame"))
	layer.free()
	return picked
