use std::cmp::Reverse;

use crate::Tool;

/// Why a tool was not stored, with the tool itself.
#[derive(Debug, PartialEq)]
pub enum Refused<T> {
    WornOut(T),
    NoRoom(T),
}

pub struct Shed<T> {
    shelf: Vec<T>,
    room: usize,
}

impl<T: Tool> Shed<T> {
    /// An empty shed that holds at most `room` tools.
    pub fn new(room: usize) -> Self {
        Self { shelf: Vec::new(), room }
    }

    /// The tools, in the order in which they were stored.
    pub fn shelf(&self) -> &[T] {
        &self.shelf
    }

    /// Puts the tool at the end of the shelf. A worn-out tool is refused as such, even by a full shed.
    pub fn store(&mut self, tool: T) -> Result<(), Refused<T>> {
        if tool.is_worn_out() {
            return Err(Refused::WornOut(tool));
        }
        if self.shelf.len() == self.room {
            return Err(Refused::NoRoom(tool));
        }
        self.shelf.push(tool);
        Ok(())
    }

    /// Shows the best tool of this name.
    pub fn find(&self, name: &str) -> Option<&T> {
        Some(&self.shelf[self.best(name)?])
    }

    /// Takes the best tool of this name off the shelf.
    pub fn lend(&mut self, name: &str) -> Option<T> {
        Some(self.shelf.swap_remove(self.best(name)?))
    }

    /// Uses the best tool of this name once, and leaves it in its place. Returns whether there was one.
    pub fn use_here(&mut self, name: &str) -> bool {
        let Some(place) = self.best(name) else { return false };
        self.shelf[place].wear();
        true
    }

    /// Takes the worn-out tools off the shelf, in order.
    pub fn clear_out(&mut self) -> Vec<T> {
        self.shelf.extract_if(.., |tool| tool.is_worn_out()).collect()
    }

    fn best(&self, name: &str) -> Option<usize> {
        let usable = self.shelf.iter().enumerate().filter(|(_, tool)| tool.name() == name && !tool.is_worn_out());
        usable.min_by_key(|(_, tool)| Reverse(tool.uses_left())).map(|(place, _)| place)
    }
}

/// Gives up every tool, in order.
impl<T> IntoIterator for Shed<T> {
    type Item = T;
    type IntoIter = std::vec::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.shelf.into_iter()
    }
}
