pub trait Tool {
    fn name(&self) -> &str;

    fn uses_left(&self) -> u32;

    /// Uses the tool once.
    fn wear(&mut self);

    /// By default, whether it has no uses left.
    fn is_worn_out(&self) -> bool {
        todo!()
    }

    /// By default `saw (2 uses left)`, `saw (1 use left)` or, if it is worn out, `saw (worn out)`.
    fn label(&self) -> String {
        todo!()
    }
}

/// It is called `saw`, and loses a tooth each time it is used, until it has none.
#[derive(Debug, PartialEq)]
pub struct Saw {
    teeth: u32,
}

impl Saw {
    pub fn new(teeth: u32) -> Self {
        Self { teeth }
    }
}

impl Tool for Saw {
    fn name(&self) -> &str {
        todo!()
    }

    fn uses_left(&self) -> u32 {
        todo!()
    }

    fn wear(&mut self) {
        todo!()
    }
}

/// A boxed tool behaves just like the tool in the box.
impl<T: Tool + ?Sized> Tool for Box<T> {
    fn name(&self) -> &str {
        todo!()
    }

    fn uses_left(&self) -> u32 {
        todo!()
    }

    fn wear(&mut self) {
        todo!()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_saw_loses_a_tooth_with_each_use() {
        let mut saw = Saw::new(3);
        saw.wear();
        assert_eq!((saw.name(), saw.uses_left()), ("saw", 2));
    }

    #[test]
    fn a_label_counts_the_uses() {
        assert_eq!(Saw::new(2).label(), "saw (2 uses left)");
        assert_eq!(Saw::new(1).label(), "saw (1 use left)");
        assert_eq!(Saw::new(0).label(), "saw (worn out)");
    }
}
