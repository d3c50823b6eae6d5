//! Layers and the groups around them.

use anyhow::{Result, ensure};

use crate::limits;
use crate::words::{self, nfc};

pub struct LayerInfo {
    /// The names of its groups and its own, joined by `/`, in NFC.
    pub path: String,
    /// Its own name alone, in NFC.
    pub name: String,
    /// Whether the layer is set to be visible, and then the same for each group around it, innermost first.
    pub visible: Vec<bool>,
    pub is_reference: bool,
    /// The groups around it, outermost first.
    pub groups: Vec<LayerGroup>,
}

#[derive(Clone)]
pub struct LayerGroup {
    /// Tells it from the file's other groups, which may have the same name.
    pub id: usize,
    /// In NFC.
    pub name: String,
}

/// A layer or a group, as a reader finds it. Those of one group are listed bottom first.
#[derive(Default)]
pub struct Node {
    pub name: String,
    /// The index of the group that it is in.
    pub parent: Option<usize>,
    pub is_group: bool,
    pub is_visible: bool,
    /// It is there to be traced, and the editor does not export it.
    pub is_reference: bool,
}

/// Nodes that have no loop, and are within the limits.
pub struct Tree {
    pub nodes: Vec<Node>,
    /// The nodes that are not groups, bottom first.
    pub layers: Vec<usize>,
    /// What each node holds, and last the nodes that are in no group.
    children: Vec<Vec<usize>>,
}

impl LayerInfo {
    /// Whether the editor's own export has it.
    pub fn is_shown(&self) -> bool {
        !self.is_reference && !self.visible.contains(&false)
    }
}

impl Tree {
    /// Also describes each of [`Tree::layers`].
    pub(super) fn new(nodes: Vec<Node>) -> Result<(Self, Vec<LayerInfo>)> {
        ensure!(nodes.len() <= limits::LAYERS, "it has more than {} layers", words::number(limits::LAYERS));
        let mut children = vec![Vec::new(); nodes.len() + 1];
        for (index, node) in nodes.iter().enumerate() {
            let is_held = node.parent.is_none_or(|parent| nodes.get(parent).is_some_and(|group| group.is_group));
            ensure!(is_held, "it is damaged: its layer {} is in a group that it lacks", words::quoted(&node.name));
            children[node.parent.unwrap_or(nodes.len())].push(index);
        }
        let mut tree = Self { nodes, layers: Vec::new(), children };
        let mut described = Vec::new();
        let reached = tree.list(&mut Vec::new(), "", &mut described)?;
        ensure!(reached == tree.nodes.len(), "it is damaged: one of its groups is inside itself");
        Ok((tree, described))
    }

    /// What a group holds, or with `None` the whole file. Bottom first.
    pub fn children(&self, group: Option<usize>) -> &[usize] {
        &self.children[group.unwrap_or(self.nodes.len())]
    }

    /// As in [`LayerInfo::path`].
    pub fn path(&self, index: usize) -> String {
        let node = &self.nodes[index];
        node.parent.map_or(String::new(), |group| self.path(group) + "/") + &nfc(node.name.clone())
    }

    /// Lists the layers in the last of `groups`, whose paths have this `start`. Gives the number of nodes in it.
    fn list(&mut self, groups: &mut Vec<LayerGroup>, start: &str, described: &mut Vec<LayerInfo>) -> Result<usize> {
        let children = self.children(groups.last().map(|group| group.id)).to_vec();
        let mut reached = children.len();
        for id in children {
            ensure!(groups.len() <= limits::NESTING, "its groups are more than {} deep", limits::NESTING);
            let node = &self.nodes[id];
            let most = limits::NAME_BYTES;
            let fits = start.len() + node.name.len() <= most;
            ensure!(fits, "a layer's name, with its groups, is longer than {} bytes", words::number(most));
            let name = nfc(node.name.clone());
            let path = [start, &name].concat();
            if node.is_group {
                groups.push(LayerGroup { id, name });
                reached += self.list(groups, &(path + "/"), described)?;
                groups.pop();
                continue;
            }
            let mut visible = vec![node.is_visible];
            visible.extend(groups.iter().rev().map(|group| self.nodes[group.id].is_visible));
            described.push(LayerInfo { path, name, visible, is_reference: node.is_reference, groups: groups.clone() });
            self.layers.push(id);
        }
        Ok(reached)
    }
}
