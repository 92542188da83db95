//! Places one connected part of a drawing: layers from left to right, each a column or a few.

use std::ops::Range;

use super::pack::{Column, Strip};
use super::ranks::{Edge, layers};
use super::{GAP, Shape};
use crate::document::Point;
use crate::document::wiring::{APPROACH, ROW_HEIGHT, SPILL_LABEL, bend_width};
use crate::order::Order;

/// An edge that skips up to this many layers is given a lane through them.
const LONGEST_LANE: usize = 3;
const LANE: Shape = Shape {
    size: Point::new(0.0, 16.0),
    labels: Point::new(0.0, 0.0),
};

/// Beyond the real nodes come the lanes, which only take up room.
#[derive(Default)]
pub struct Flow {
    /// The real nodes' numbers in the whole graph.
    nodes: Vec<usize>,
    shapes: Vec<Shape>,
    layers: Vec<Vec<usize>>,
    before: Vec<Vec<usize>>,
    after: Vec<Vec<usize>>,
    y: Vec<f64>,
    pub frame: usize,
    /// A line comes to it other than with the flow.
    pub entered: bool,
    /// It has no producer, so it leaves that column empty.
    pub indented: bool,
}

impl Flow {
    pub fn new(nodes: &[usize], shapes: &[Shape], edges: &[Edge]) -> Self {
        let mut layer = layers(nodes.len(), edges);
        let mut shapes: Vec<Shape> = nodes.iter().map(|node| shapes[*node]).collect();
        let (mut spilled, mut entered) = (vec![false; nodes.len()], false);
        let mut steps = Vec::new();
        // Edges that end at one node share its lane.
        let mut lane_before = vec![None; shapes.len()];
        for edge in edges {
            let (from, mut to) = (edge.from, edge.to);
            if layer[from] >= layer[to] {
                entered = true;
                continue;
            }
            if edge.spills && !std::mem::replace(&mut spilled[to], true) {
                let room = &mut shapes[to].labels;
                *room = Point::new(room.x.max(SPILL_LABEL), room.y + ROW_HEIGHT);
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
            nodes: nodes.to_vec(),
            shapes,
            entered,
            ..Self::default()
        };
        for (node, layer) in layer.iter().enumerate() {
            flow.layers[*layer].push(node);
        }
        flow.layers.retain(|layer| !layer.is_empty());
        for (from, to) in steps {
            flow.after[from].push(to);
            flow.before[to].push(from);
        }
        flow.untangle();
        flow
    }

    pub fn depth(&self) -> usize {
        self.layers.len()
    }

    /// Adds it as strips of at most `longest` layers. A layer that is taller than `height` is
    /// staggered: if `neat`, in two columns, where every edge has a clear run between nodes.
    pub fn cut(&mut self, height: f64, longest: usize, neat: bool, strips: &mut Vec<Strip>) {
        let depth = self.depth();
        let wraps = |layer: &Vec<usize>| {
            let tall: f64 = layer.iter().map(|it| self.shapes[*it].height() + GAP).sum();
            ((tall / height).ceil() as usize).clamp(1, if neat { 2 } else { layer.len() })
        };
        let wraps: Vec<usize> = self.layers.iter().map(wraps).collect();
        let each = depth.div_ceil(depth.div_ceil(longest));
        for first in (0..depth).step_by(each) {
            let range = first..depth.min(first + each);
            self.align(range.clone(), &wraps);
            strips.push(self.strip(range, &wraps));
        }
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
    fn align(&mut self, range: Range<usize>, wraps: &[usize]) {
        let first = range.start;
        let offsets = range.map(|index| self.offsets(&self.layers[index], wraps[index]));
        let offsets: Vec<_> = offsets.collect();
        let height = |index: &usize| offsets[*index].last().map_or(0, |last| *last as u64);
        let tallest = (0..offsets.len()).max_by_key(height).unwrap_or(0);
        for (layer, offsets) in self.layers[first..].iter().zip(&offsets) {
            let middle = offsets.last().map_or(0.0, |last| last / 2.0);
            for (node, offset) in layer.iter().zip(offsets) {
                self.y[*node] = offset - middle;
            }
        }
        for index in (0..tallest).rev().chain(tallest + 1..offsets.len()) {
            self.place_layer(first + index, &offsets[index], index > tallest);
        }
    }

    /// How far below the first each node of a layer is when they are as close as they may be.
    fn offsets(&self, layer: &[usize], columns: usize) -> Vec<f64> {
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

    fn strip(&self, range: Range<usize>, wraps: &[usize]) -> Strip {
        let (first, mut top, mut bottom) = (range.start, f64::MAX, f64::MIN);
        for node in self.layers[range.clone()].iter().flatten() {
            let half = self.shapes[*node].height() / 2.0;
            (top, bottom) = (
                top.min(self.y[*node] - half),
                bottom.max(self.y[*node] + half),
            );
        }
        let mut strip = Strip {
            height: bottom - top,
            frame: self.frame,
            entered: self.entered || first > 0,
            ..Strip::default()
        };
        if self.indented || first > 0 {
            strip.columns.push(Column::default());
        }
        for index in range {
            let mut sources = self.layers[index].iter().flat_map(|it| &self.before[*it]);
            let source = sources.next();
            strip.wrapped |= wraps[index] > 1;
            strip.tangled |= wraps[index] > 1 && sources.any(|it| Some(it) != source);
            for place in 0..wraps[index] {
                let mut column = Column::default();
                for &node in self.layers[index].iter().skip(place).step_by(wraps[index]) {
                    let (y, labels) = (self.y[node], self.shapes[node].labels);
                    let rises = self.before[node].iter().map(|it| (self.y[*it] - y).abs());
                    let bend = match index > first && place == 0 {
                        true => bend_width(rises.fold(0.0, f64::max)) + APPROACH,
                        false => labels.x.min(2.0 * APPROACH),
                    };
                    // From afar a key is drawn larger, and a tall pile of keys needs room to converge.
                    column.gap = column.gap.max(bend + labels.x * 1.2 + labels.y * 0.06);
                    column
                        .nodes
                        .extend(self.nodes.get(node).map(|it| (*it, y - top)));
                }
                strip.columns.push(column);
            }
        }
        strip
    }
}
