//! A scripted game's `Tree`, which hooks and `explain` use. Searches use the state stack that `Tree::line` returns.

use std::sync::Arc;

use plotwright_core::{Horizon, Line, Move, MoveBatch, NodeId, ROOT, Result, Tree, reuse};

use super::batch::Batch;
use super::state_stack::StateStack;
use super::variation::Root;

pub struct ScriptedTree {
    /// The state of each node.
    states: Vec<Vec<u64>>,
    /// The parent and the move of each node except the root, so node `n` is at index `n - 1`.
    links: Vec<Link>,
    batch: Batch,
    /// The node that the batch was made from.
    expanded: NodeId,
    stack: StateStack,
}

#[derive(Clone, Copy)]
struct Link {
    parent: NodeId,
    mv: i64,
}

impl ScriptedTree {
    pub fn new(root: &Arc<Root>, spare: Option<Box<dyn Tree>>) -> Result<Box<Self>> {
        let mut tree: Box<Self> = reuse(spare).unwrap_or_else(|| {
            let batch = Batch::new(root.clone());
            Box::new(Self {
                states: Vec::new(),
                links: Vec::new(),
                batch,
                expanded: ROOT,
                stack: StateStack::new(root),
            })
        });
        tree.stack.move_to(root);
        tree.batch.variation.move_to(root);
        tree.batch.variation.start_deterministically()?;
        tree.states.resize_with(1, Vec::new);
        tree.states[ROOT].clone_from(&tree.batch.variation.first);
        tree.links.clear();
        Ok(tree)
    }

    fn keep_lane(&mut self, lane: usize) -> Result<()> {
        let (state, mv) = self.batch.lane(lane)?;
        self.states.push(state.to_vec());
        self.links.push(Link { parent: self.expanded, mv });
        Ok(())
    }
}

impl Tree for ScriptedTree {
    fn horizon(&self) -> Horizon {
        Horizon { certain: 1, furthest: 1, before_dealing: None }
    }

    fn expand(&mut self, node: NodeId) -> Result<&dyn MoveBatch> {
        let link_to = |node: NodeId| node.checked_sub(1).map(|index| self.links[index]);
        let links = Vec::from_iter(std::iter::successors(link_to(node), |link| link_to(link.parent)));
        self.batch.variation.jump_to(links.iter().rev().map(|link| link.mv));
        self.expanded = node;
        match self.batch.expand(&self.states[node]) {
            Err(error) if error.is_fatal() => Err(error),
            // At a chance node, or where hidden information blocks lookahead, the batch is left empty.
            _ => Ok(&self.batch),
        }
    }

    fn child(&mut self, node: NodeId, mv: Move) -> Result<NodeId> {
        self.expand(node)?;
        self.keep_lane(mv.0 as usize)?;
        Ok(self.links.len())
    }

    fn keep_batch(&mut self) -> NodeId {
        let first = self.links.len() + 1;
        for lane in 0..self.batch.moves().len() {
            // Only searches of batches keep them, and those have scored every move, which would have met any error.
            self.keep_lane(lane).ok();
        }
        first
    }

    fn key(&self, node: NodeId) -> u64 {
        self.batch.variation.root.game.program.hash(&self.states[node])
    }

    fn truncate(&mut self, node: NodeId) {
        self.states.truncate(node);
        self.links.truncate(node.saturating_sub(1));
    }

    fn line(&mut self) -> Result<Option<&mut dyn Line>> {
        self.batch.variation.root.game.program.prepare_step();
        self.stack.restart(&mut self.batch.variation.root.fixed_rng())?;
        Ok(Some(&mut self.stack))
    }
}
