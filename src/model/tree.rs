//! Binary trees as flat tables, so that no depth can overflow the stack.

use super::value::Value;

/// Node 0 is the root. Nodes that nothing points to are not part of the tree.
#[derive(Debug, Clone, Default)]
pub struct Tree {
    pub nodes: Vec<Node>,
}

#[derive(Debug, Clone)]
pub struct Node {
    pub value: Value,
    pub children: [Option<usize>; 2],
}

impl Tree {
    /// Reads the level-order notation. `None` when an entry has no parent.
    pub fn from_levels(entries: &[Value]) -> Option<Self> {
        let mut tree = Self::default();
        for (position, value) in entries.iter().enumerate().filter(|(_, value)| !value.is_null()) {
            let index = tree.nodes.len();
            if let Some(slot) = position.checked_sub(1) {
                tree.nodes.get_mut(slot / 2)?.children[slot % 2] = Some(index);
            }
            tree.nodes.push(Node { value: value.clone(), children: [None; 2] });
        }
        Some(tree)
    }

    /// The tree of a value that has already been checked against its type.
    pub fn of(value: &Value) -> Self {
        Self::from_levels(value.items()).unwrap_or_default()
    }

    pub fn to_value(&self) -> Value {
        self.subtree((!self.nodes.is_empty()).then_some(0))
    }

    pub fn subtree(&self, root: Option<usize>) -> Value {
        let mut queue = std::collections::VecDeque::from([root]);
        let mut entries = Vec::new();
        while let Some(next) = queue.pop_front() {
            entries.push(next.map_or(Value::Null, |index| self.nodes[index].value.clone()));
            queue.extend(next.into_iter().flat_map(|index| self.nodes[index].children));
        }
        while entries.pop_if(|last| last.is_null()).is_some() {}
        Value::List(entries)
    }

    /// Each node's index and depth, from left to right.
    pub fn in_order(&self) -> Vec<(usize, usize)> {
        let (mut order, mut ancestors) = (Vec::new(), Vec::new());
        let mut next = (!self.nodes.is_empty()).then_some((0, 0));
        loop {
            while let Some((index, depth)) = next {
                ancestors.push((index, depth));
                next = self.nodes[index].children[0].map(|left| (left, depth + 1));
            }
            let Some((index, depth)) = ancestors.pop() else { return order };
            order.push((index, depth));
            next = self.nodes[index].children[1].map(|right| (right, depth + 1));
        }
    }

    /// The sides taken from the root to an entry of the level-order notation: 0 for left, 1 for right.
    pub fn path_to_entry(entries: &[Value], mut position: usize) -> Option<Vec<usize>> {
        let nodes: Vec<_> = (0..entries.len()).filter(|at| !entries[*at].is_null()).collect();
        let mut sides = Vec::new();
        while let Some(slot) = position.checked_sub(1) {
            sides.push(slot % 2);
            position = *nodes.get(slot / 2).filter(|parent| **parent < position)?;
        }
        sides.reverse();
        Some(sides)
    }

    pub fn values_in_order(&self) -> Vec<Value> {
        self.in_order().into_iter().map(|(index, _)| self.nodes[index].value.clone()).collect()
    }
}
