//! Places one connected part of a drawing: layers from left to right, each a column or a few.

use super::ranks::{Edge, layers};
use super::{ASPECT, Block, GAP, Shape};
use crate::document::Point;
use crate::order::Order;

/// A layer with more nodes than this is wrapped.
const TALLEST_COLUMN: usize = 14;
/// Up to this many, two staggered columns do, and every edge has a clear run between nodes.
const TALLEST_PAIR: usize = 120;
/// An edge that skips up to this many layers is given a lane through them.
const LONGEST_LANE: usize = 3;
const LANE: Shape = Shape {
    size: Point::new(0.0, 72.0),
    labels: Point::new(0.0, 0.0),
};
/// The room that an edge takes to bend, and what it adds for each pixel that it climbs.
const BEND: f64 = 96.0;
const BEND_PER_RISE: f64 = 0.2;

/// Beyond the real nodes come the lanes, which only take up room.
struct Flow {
    shapes: Vec<Shape>,
    layers: Vec<Vec<usize>>,
    before: Vec<Vec<usize>>,
    after: Vec<Vec<usize>>,
    y: Vec<f64>,
}

pub fn place(shapes: &[Shape], edges: &[Edge]) -> Block {
    let mut flow = Flow::new(shapes, edges);
    flow.untangle();
    flow.align();
    let mut centres = flow.centres();
    centres.truncate(shapes.len());
    Block::around(centres, shapes)
}

impl Flow {
    fn new(shapes: &[Shape], edges: &[Edge]) -> Self {
        let mut layer = layers(shapes.len(), edges);
        let mut shapes = shapes.to_vec();
        let mut steps = Vec::new();
        // Edges that end at one node share its lane.
        let mut lane_before = vec![None; shapes.len()];
        for edge in edges.iter().filter(|it| it.from != it.to) {
            let (from, mut to) = (edge.from, edge.to);
            if layer[from] >= layer[to] {
                continue;
            }
            let skipped = layer[to] - layer[from] - 1;
            for _ in (0..skipped).filter(|_| skipped <= LONGEST_LANE) {
                to = lane_before[to].unwrap_or_else(|| {
                    let lane = shapes.len();
                    shapes.push(LANE);
                    layer.push(layer[to] - 1);
                    lane_before.push(None);
                    lane_before[to] = Some(lane);
                    steps.push((lane, to));
                    lane
                });
            }
            steps.push((from, to));
        }
        let mut flow = Self {
            layers: vec![Vec::new(); layer.iter().max().map_or(0, |last| last + 1)],
            before: vec![Vec::new(); shapes.len()],
            after: vec![Vec::new(); shapes.len()],
            y: vec![0.0; shapes.len()],
            shapes,
        };
        for (node, layer) in layer.iter().enumerate() {
            flow.layers[*layer].push(node);
        }
        flow.layers.retain(|layer| !layer.is_empty());
        for (from, to) in steps {
            flow.after[from].push(to);
            flow.before[to].push(from);
        }
        flow
    }

    /// The mean height of a node's neighbours on one side, or its own if it has none there.
    fn pull(&self, node: usize, from_left: bool) -> f64 {
        let side = if from_left { &self.before } else { &self.after };
        match side[node].len() {
            0 => self.y[node],
            count => side[node].iter().map(|it| self.y[*it]).sum::<f64>() / count as f64,
        }
    }

    /// Sweeps to and fro, sorting each layer by its neighbours, so that few edges cross.
    fn untangle(&mut self) {
        let count = self.layers.len();
        for index in 0..count {
            self.spread(index);
        }
        for from_left in [true, false, true, false, true] {
            for step in 1..count {
                let index = if from_left { step } else { count - 1 - step };
                let mut layer = std::mem::take(&mut self.layers[index]);
                layer.order_by_score(|node| self.pull(*node, from_left));
                self.layers[index] = layer;
                self.spread(index);
            }
        }
    }

    /// Spreads a layer evenly from 0 to 1, so that layers of any length can be compared.
    fn spread(&mut self, index: usize) {
        let layer = &self.layers[index];
        for (row, node) in layer.iter().enumerate() {
            self.y[*node] = (row as f64 + 0.5) / layer.len() as f64;
        }
    }

    /// Packs the tallest layer, and from it outwards puts each node level with its neighbours.
    fn align(&mut self) {
        let offsets: Vec<_> = self.layers.iter().map(|it| self.offsets(it)).collect();
        let height = |index: &usize| offsets[*index].last().map_or(0, |last| *last as u64);
        let tallest = (0..offsets.len()).max_by_key(height).unwrap_or(0);
        for (layer, offsets) in self.layers.iter().zip(&offsets) {
            let middle = offsets.last().map_or(0.0, |last| last / 2.0);
            for (node, offset) in layer.iter().zip(offsets) {
                self.y[*node] = offset - middle;
            }
        }
        for index in (0..tallest).rev() {
            self.place_layer(index, &offsets[index], false);
        }
        for (index, offsets) in offsets.iter().enumerate().skip(tallest + 1) {
            self.place_layer(index, offsets, true);
        }
    }

    /// How far below the first each node of a layer is when they are as close as they may be.
    fn offsets(&self, layer: &[usize]) -> Vec<f64> {
        let columns = columns(layer.len());
        let mut offsets: Vec<f64> = Vec::with_capacity(layer.len());
        let shape = |row: usize| self.shapes[layer[row]];
        for row in 0..layer.len() {
            let clear_of = |above: usize| (shape(above).height() + shape(row).height()) / 2.0 + GAP;
            let mut offset = row.checked_sub(1).map_or(0.0, |above| {
                // The far node's edges pass the near one.
                let near = if row % 2 == 1 { above } else { row };
                let passing = (shape(near).height() + GAP) / 2.0;
                let shared = clear_of(above) / columns as f64;
                offsets[above] + if columns == 2 { passing } else { shared }
            });
            if let Some(above) = row.checked_sub(columns) {
                offset = offset.max(offsets[above] + clear_of(above));
            }
            offsets.push(offset);
        }
        offsets
    }

    /// Moves a layer's nodes as near to their neighbours as their order and spacing allow: nodes
    /// that would collide form a run, which moves as one to the mean of what its members want.
    fn place_layer(&mut self, index: usize, offsets: &[f64], from_left: bool) {
        let side = if from_left { &self.before } else { &self.after };
        // A run's length, the sum of the shifts that its members want, and how many want any.
        let mut runs: Vec<(usize, f64, f64)> = Vec::new();
        for (node, offset) in self.layers[index].iter().zip(offsets) {
            let mut run = match side[*node].len() {
                0 => (1, 0.0, 0.0),
                _ => (1, self.pull(*node, from_left) - offset, 1.0),
            };
            while let Some(above) = runs.pop_if(|above| above.1 * run.2 >= run.1 * above.2) {
                run = (above.0 + run.0, above.1 + run.1, above.2 + run.2);
            }
            runs.push(run);
        }
        let mut rows = self.layers[index].iter().zip(offsets);
        for (length, wanted, voices) in runs {
            for (node, offset) in rows.by_ref().take(length) {
                self.y[*node] = offset + wanted / voices.max(1.0);
            }
        }
    }

    fn centres(&self) -> Vec<Point> {
        let mut centres = vec![Point::default(); self.shapes.len()];
        let mut right = 0.0;
        for layer in &self.layers {
            let rise = |node: &usize| {
                let rises = self.before[*node]
                    .iter()
                    .map(|it| self.y[*it] - self.y[*node]);
                rises.map(f64::abs).fold(0.0, f64::max)
            };
            right += BEND - GAP + BEND_PER_RISE * layer.iter().map(rise).fold(0.0, f64::max);
            let columns = columns(layer.len());
            for column in 0..columns {
                let nodes = || layer.iter().skip(column).step_by(columns);
                let labels = nodes().map(|node| self.shapes[*node].labels.x);
                let left = (right + GAP + labels.fold(0.0, f64::max)).ceil();
                for node in nodes() {
                    let width = self.shapes[*node].size.x;
                    centres[*node] = Point::new(left + width / 2.0, self.y[*node].round());
                    right = f64::max(right, left + width);
                }
            }
        }
        centres
    }
}

fn columns(nodes: usize) -> usize {
    if nodes <= TALLEST_COLUMN {
        1
    } else if nodes <= TALLEST_PAIR {
        2
    } else {
        // A node with its labels is about four times as wide as it is high.
        (nodes as f64 * ASPECT / 4.0).sqrt() as usize
    }
}
