//! The messages that wait in one queue, in the order in which they will leave.

use std::collections::VecDeque;
use std::rc::Rc;

use crate::dialect::QuorumPriorities::{self, HighAndNormal, Ignored, Strict};
use crate::order::Order;
use crate::{Message, Millis, QueueSettings};

/// One queue's copy of a message.
#[derive(Clone, Debug)]
pub struct Copy {
    pub message: Rc<Message>,
    pub redelivered: bool,
    /// How many times it has come back from a consumer.
    pub returns: u32,
    /// Those of its returns that count towards a delivery limit.
    pub(super) strikes: u32,
    /// It was rejected, or its consumer crashed.
    pub(super) failed: bool,
    /// It came back to a quorum queue as if it were new.
    pub(super) goes_last: bool,
    /// Its place in the order of all arrivals.
    pub(super) sequence: u64,
    pub(super) due: Millis,
}

pub const NEVER: Millis = Millis::MAX;

impl Copy {
    /// When it expires, if it is at the head by then.
    pub fn due(&self) -> Option<Millis> {
        (self.due != NEVER).then_some(self.due)
    }

    fn bytes(&self) -> u64 {
        self.message.body.len() as u64
    }
}

const QUORUM_HIGH: u16 = 1;
/// In a quorum queue, what came back leaves before any priority.
const QUORUM_RETURNED: u16 = u16::MAX;
/// So many leave by priority before one leaves by age.
const QUORUM_RUN: u8 = 2;

#[derive(Clone)]
struct Lane {
    rank: u16,
    copies: VecDeque<Copy>,
}

#[derive(Clone, Default)]
pub struct Ready {
    /// Highest rank first. Each priority has a lane, and just above it one for requeued copies,
    /// which are older than any that has not left yet.
    lanes: Vec<Lane>,
    len: u64,
    bytes: u64,
    /// `None` in a classic queue.
    quorum: Option<QuorumPriorities>,
    /// A quorum queue's place in its run.
    turn: u8,
}

impl Ready {
    pub fn new(quorum: Option<QuorumPriorities>) -> Self {
        Self {
            quorum,
            ..Self::default()
        }
    }

    /// Leaves it as new.
    pub fn take(&mut self) -> Self {
        std::mem::replace(self, Self::new(self.quorum))
    }

    fn is_quorum(&self) -> bool {
        self.quorum.is_some()
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    fn rank(&self, copy: &Copy, settings: &QueueSettings) -> u16 {
        let priority = copy.message.priority;
        match (self.quorum, copy.returns > 0) {
            (Some(_), true) if !copy.goes_last => QUORUM_RETURNED,
            (Some(Ignored), _) => 0,
            (Some(HighAndNormal), _) => u16::from(priority > Some(4)),
            (Some(Strict), _) => priority.unwrap_or(4).min(31).into(),
            (None, requeued) => {
                let priority = priority
                    .unwrap_or(0)
                    .min(settings.max_priority.unwrap_or(0));
                u16::from(priority) * 2 + u16::from(requeued)
            }
        }
    }

    pub fn push(&mut self, copy: Copy, settings: &QueueSettings) {
        let rank = self.rank(&copy, settings);
        let at = self.lanes.partition_point(|lane| lane.rank > rank);
        if self.lanes.get(at).is_none_or(|lane| lane.rank != rank) {
            self.lanes.reserve_exact(1);
            self.lanes.insert(
                at,
                Lane {
                    rank,
                    copies: VecDeque::new(),
                },
            );
        }
        self.len += 1;
        self.bytes += copy.bytes();
        self.lanes[at].copies.push_back(copy);
    }

    /// Gives requeued copies their old places. A quorum queue keeps them in the order they came back.
    pub fn requeue(&mut self, copies: Vec<Copy>, settings: &QueueSettings) {
        // Placing each in turn costs as much as the lane is long, so many are sorted at once.
        let (one_by_one, in_order) = (copies.len() <= 16, !self.is_quorum());
        for copy in copies {
            let (rank, sequence) = (self.rank(&copy, settings), copy.sequence);
            self.push(copy, settings);
            let lane = self.lanes.iter_mut().find(|lane| lane.rank == rank);
            if let Some(Lane { copies, .. }) = lane.filter(|_| one_by_one && in_order)
                && let Some(copy) = copies.pop_back()
            {
                copies.insert(
                    copies.partition_point(|other| other.sequence < sequence),
                    copy,
                );
            }
        }
        if !one_by_one && in_order {
            for lane in self.lanes.iter_mut().filter(|lane| lane.rank % 2 == 1) {
                lane.copies
                    .make_contiguous()
                    .order_by_key(|copy| copy.sequence);
            }
        }
    }

    /// The lane of the next copy, once `taken[lane]` have left each lane.
    #[inline]
    fn next_lane(&self, taken: &[usize], turn: u8) -> Option<usize> {
        let front = |at: usize| self.lanes.get(at)?.copies.get(*taken.get(at).unwrap_or(&0));
        let first = (0..self.lanes.len()).find(|at| front(*at).is_some())?;
        let by_age = self.quorum == Some(HighAndNormal)
            && turn == QUORUM_RUN
            && self.lanes[first].rank == QUORUM_HIGH;
        match (front(first), front(first + 1).filter(|_| by_age)) {
            (Some(high), Some(normal)) if normal.sequence < high.sequence => Some(first + 1),
            _ => Some(first),
        }
    }

    fn turn_after(&self, lane: usize, turn: u8) -> u8 {
        match self.is_quorum() && self.lanes[lane].rank != QUORUM_RETURNED {
            true => (turn + 1) % (QUORUM_RUN + 1),
            false => turn,
        }
    }

    #[inline]
    pub fn head(&self) -> Option<&Copy> {
        if self.len == 0 {
            return None;
        }
        self.lanes[self.next_lane(&[], self.turn)?].copies.front()
    }

    /// Of a stream, which has one lane.
    pub fn at_offset(&self, offset: u64) -> Option<&Copy> {
        self.lanes
            .first()?
            .copies
            .get(usize::try_from(offset).ok()?)
    }

    pub fn pop(&mut self) -> Option<Copy> {
        let lane = self.next_lane(&[], self.turn)?;
        self.turn = self.turn_after(lane, self.turn);
        let copies = &mut self.lanes[lane].copies;
        let copy = copies.pop_front()?;
        if copies.capacity() > 64 && copies.len() * 4 < copies.capacity() {
            // A backlog that has drained gives its memory back.
            copies.shrink_to(copies.len() * 2);
        }
        self.len -= 1;
        self.bytes -= copy.bytes();
        Some(copy)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Copy> {
        let (mut taken, mut turn) = (vec![0; self.lanes.len()], self.turn);
        std::iter::from_fn(move || {
            let lane = self.next_lane(&taken, turn)?;
            turn = self.turn_after(lane, turn);
            taken[lane] += 1;
            self.lanes[lane].copies.get(taken[lane] - 1)
        })
    }
}
