pub trait Tool {
    fn name(&self) -> &str;

    fn uses_left(&self) -> u32;

    /// Uses the tool once.
    fn wear(&mut self);

    /// By default, whether it has no uses left.
    fn is_worn_out(&self) -> bool {
        self.uses_left() == 0
    }

    /// By default `saw (2 uses left)`, `saw (1 use left)` or, if it is worn out, `saw (worn out)`.
    fn label(&self) -> String {
        match self.uses_left() {
            _ if self.is_worn_out() => format!("{} (worn out)", self.name()),
            1 => format!("{} (1 use left)", self.name()),
            uses => format!("{} ({uses} uses left)", self.name()),
        }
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
        "saw"
    }

    fn uses_left(&self) -> u32 {
        self.teeth
    }

    fn wear(&mut self) {
        self.teeth = self.teeth.saturating_sub(1);
    }
}

/// A boxed tool behaves just like the tool in the box.
impl<T: Tool + ?Sized> Tool for Box<T> {
    fn name(&self) -> &str {
        (**self).name()
    }

    fn uses_left(&self) -> u32 {
        (**self).uses_left()
    }

    fn wear(&mut self) {
        (**self).wear();
    }

    fn is_worn_out(&self) -> bool {
        (**self).is_worn_out()
    }

    fn label(&self) -> String {
        (**self).label()
    }
}
