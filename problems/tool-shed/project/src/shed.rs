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
        todo!()
    }

    /// Shows the best tool of this name.
    pub fn find(&self, name: &str) -> Option<&T> {
        todo!()
    }

    /// Takes the best tool of this name off the shelf.
    pub fn lend(&mut self, name: &str) -> Option<T> {
        todo!()
    }

    /// Uses the best tool of this name once, and leaves it in its place. Returns whether there was one.
    pub fn use_here(&mut self, name: &str) -> bool {
        todo!()
    }

    /// Takes the worn-out tools off the shelf, in order.
    pub fn clear_out(&mut self) -> Vec<T> {
        todo!()
    }
}

/// Gives up every tool, in order.
impl<T> IntoIterator for Shed<T> {
    type Item = T;
    type IntoIter = std::vec::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        todo!()
    }
}
