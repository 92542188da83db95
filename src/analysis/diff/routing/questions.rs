//! Which queues could gain or lose what is sent to which exchange. A message can only fare
//! differently at an edge that differs, so all that is not joined to one needs no search.

use super::catalog::{Catalog, Node};
use super::graph::{Edge, Graph};
use super::test::{ALWAYS, TestId};
use crate::broker::{Budget, Map, Set};
use crate::order::Order;

/// Edges walked, and pairs of an exchange and a queue listed ten times over.
const WORK: usize = 20_000_000;
const PAIR_COST: usize = 10;

/// Does any message for `start` reach `queue` on one side only?
pub struct Question {
    pub start: Node,
    pub queue: Node,
    /// The side that it would reach it on: the new one, or the old.
    pub gained: bool,
    /// Places in `Questions::forks`. Such a message takes one of those.
    forks: Vec<usize>,
}

/// A place where a message could go on one side, and not on the other.
struct Fork {
    from: Node,
    to: Node,
    /// It would pass one of these.
    tests: Vec<TestId>,
}

#[derive(Default)]
pub struct Questions {
    pub all: Vec<Question>,
    /// The exchanges with changes that had too many consequences to list.
    pub unlisted: Vec<Node>,
    forks: Vec<Fork>,
}

impl Questions {
    /// `graphs` are the old and the new. Only messages for an exchange that `counts` do.
    pub fn new(graphs: &[Graph; 2], catalog: &Catalog, counts: &dyn Fn(Node) -> bool) -> Self {
        let (mut questions, budget) = (Self::default(), Budget::new(WORK));
        let mut places = Map::default();
        let reordered = reordered(graphs);
        for gained in [false, true] {
            let (own, other) = (&graphs[usize::from(gained)], &graphs[usize::from(!gained)]);
            let mut upstream: Map<Node, Vec<Node>> = Map::default();
            for fork in forks(own, other, &reordered) {
                if budget.is_spent() {
                    questions.unlisted.push(fork.from);
                    continue;
                }
                let starts = upstream.entry(fork.from).or_insert_with(|| {
                    let reach = own.upstream(vec![fork.from]);
                    budget.spend(reach.edges.len());
                    reach.nodes.into_iter().filter(|it| counts(*it)).collect()
                });
                let reach = own.downstream(fork.to);
                budget.spend(reach.edges.len());
                for queue in reach.nodes.into_iter().filter(|it| catalog.is_queue(*it)) {
                    if !budget.spend(starts.len() * PAIR_COST) {
                        questions.unlisted.push(fork.from);
                        break;
                    }
                    for &start in &*starts {
                        let place = *places.entry((start, queue, gained)).or_insert_with(|| {
                            let forks = Vec::new();
                            questions.all.push(Question {
                                start,
                                queue,
                                gained,
                                forks,
                            });
                            questions.all.len() - 1
                        });
                        questions.all[place].forks.push(questions.forks.len());
                    }
                }
                questions.forks.push(fork);
            }
        }
        let name = |node| catalog.name(node);
        let key = |it: &Question| (name(it.start), name(it.queue), it.gained);
        questions.all.order_by_key(key);
        questions
    }

    /// Where to start looking: an answer comes to one of these exchanges, and passes its test.
    /// That is true of the forks and of the queue's own bindings, so the fewer will do.
    pub fn leads(&self, question: &Question, graph: &Graph) -> Vec<(Node, TestId)> {
        let forks = || question.forks.iter().map(|place| &self.forks[*place]);
        let last = graph.edges_into(question.queue);
        if forks().map(|fork| fork.tests.len()).sum::<usize>() <= last.len() {
            let leads = forks().flat_map(|fork| fork.tests.iter().map(|test| (fork.from, *test)));
            return leads.collect();
        }
        let in_reach =
            |it: &&Edge| it.from == question.start || !graph.edges_into(it.from).is_empty();
        let last = last.iter().filter(in_reach);
        last.map(|edge| (edge.from, edge.least_test())).collect()
    }
}

fn forks(own: &Graph, other: &Graph, reordered: &Set<Node>) -> Vec<Fork> {
    let (mut forks, mut places) = (Vec::<Fork>::new(), Map::default());
    let mut add = |from, to, test| {
        let place = *places.entry((from, to)).or_insert(forks.len());
        if place == forks.len() {
            let tests = Vec::new();
            forks.push(Fork { from, to, tests });
        }
        forks[place].tests.push(test);
    };
    let others: Set<&Edge> = other.edges.iter().collect();
    let tests_at = |graph: &Graph, node| -> Vec<TestId> {
        let edges = graph.edges_from(node).iter();
        edges.filter_map(|edge| edge.test).collect()
    };
    for edge @ Edge { from, to, test } in &own.edges {
        if !others.contains(edge) || (test.is_none() && reordered.contains(from)) {
            add(*from, *to, edge.least_test());
        } else if test.is_none() {
            // A binding that only the other side has keeps a message from the alternate there.
            let known: Set<TestId> = tests_at(own, *from).into_iter().collect();
            let new = tests_at(other, *from).into_iter();
            new.filter(|it| !known.contains(it))
                .for_each(|it| add(*from, *to, it));
        }
    }
    let closed = |node: &Node| !own.exchanges[node] && other.exchanges.get(node) == Some(&true);
    let mut closed: Vec<Node> = own.exchanges.keys().copied().filter(closed).collect();
    closed.order();
    closed.into_iter().for_each(|node| add(node, node, ALWAYS));
    forks
}

/// Where an alternate is used only if no queue has been found so far, any change within a walk
/// counts, even one of order. These are the exchanges that share a walk with a change.
fn reordered([old, new]: &[Graph; 2]) -> Set<Node> {
    let [before, after] = [old, new].map(|it| it.routes.dialect().alternate_when_no_queue);
    let mut reordered = Set::default();
    for graph in [old, new].into_iter().filter(|_| before || after) {
        let differs =
            |node: &Node| before != after || old.edges_from(*node) != new.edges_from(*node);
        let changed = graph.exchanges.keys().copied().filter(differs);
        reordered.extend(graph.upstream(changed.collect()).nodes);
    }
    let mut pending: Vec<Node> = reordered.iter().copied().collect();
    while let Some(node) = pending.pop() {
        let edges = old.edges_from(node).iter().chain(new.edges_from(node));
        pending.extend(edges.map(|edge| edge.to).filter(|to| reordered.insert(*to)));
    }
    reordered
}
