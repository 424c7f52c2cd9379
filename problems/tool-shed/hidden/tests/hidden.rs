use tool_shed::{Shed, Tool};

/// Its serial number tells it from others like it.
#[derive(Debug, PartialEq)]
struct Marked {
    name: String,
    uses: u32,
    serial: usize,
}

impl Tool for Marked {
    fn name(&self) -> &str {
        &self.name
    }

    fn uses_left(&self) -> u32 {
        self.uses
    }

    fn wear(&mut self) {
        self.uses -= 1;
    }
}

/// For safety, it counts as worn out while it still has two uses left.
#[derive(Debug, PartialEq)]
struct Rope(u32);

impl Tool for Rope {
    fn name(&self) -> &str {
        "rope"
    }

    fn uses_left(&self) -> u32 {
        self.0
    }

    fn wear(&mut self) {
        self.0 -= 1;
    }

    fn is_worn_out(&self) -> bool {
        self.0 <= 2
    }
}

fn marked(name: &str, uses: u32, serial: usize) -> Marked {
    Marked { name: name.into(), uses, serial }
}

/// A full shed. The serial numbers count from 0.
fn shed_of(tools: &[(&str, u32)]) -> Shed<Marked> {
    let mut shed = Shed::new(tools.len());
    for (serial, (name, uses)) in tools.iter().enumerate() {
        assert_eq!(shed.store(marked(name, *uses, serial)), Ok(()));
    }
    shed
}

fn serials(tools: &[Marked]) -> Vec<usize> {
    tools.iter().map(|tool| tool.serial).collect()
}

mod tools {
    use tool_shed::{Saw, Tool};

    use super::{Rope, marked};

    #[test]
    fn a_saw_without_teeth_stays_so() {
        let mut saw = Saw::new(1);
        assert!(!saw.is_worn_out());
        saw.wear();
        saw.wear();
        assert_eq!((saw.uses_left(), saw.is_worn_out()), (0, true));
    }

    #[test]
    fn any_tool_gets_a_label() {
        let labels = [0, 1, 2, 11].map(|uses| marked("hand drill", uses, 0).label());
        assert_eq!(labels[..2], ["hand drill (worn out)", "hand drill (1 use left)"]);
        assert_eq!(labels[2..], ["hand drill (2 uses left)", "hand drill (11 uses left)"]);
    }

    #[test]
    fn a_label_asks_the_tool_whether_it_is_worn_out() {
        assert_eq!(
            [1, 2, 3].map(|uses| Rope(uses).label()),
            ["rope (worn out)", "rope (worn out)", "rope (3 uses left)"]
        );
    }
}

mod boxes {
    use tool_shed::{Saw, Shed, Tool};

    use super::Rope;

    struct Anvil;

    impl Tool for Anvil {
        fn name(&self) -> &str {
            "anvil"
        }

        fn uses_left(&self) -> u32 {
            u32::MAX
        }

        fn wear(&mut self) {}

        fn label(&self) -> String {
            "anvil (lasts for ever)".into()
        }
    }

    #[test]
    fn a_box_keeps_the_tools_own_label() {
        assert_eq!(<Box<Anvil> as Tool>::label(&Box::new(Anvil)), "anvil (lasts for ever)");
    }

    #[test]
    fn a_box_keeps_the_tools_own_idea_of_worn_out() {
        let mut rope: Box<Box<dyn Tool>> = Box::new(Box::new(Rope(3)));
        assert!(!Tool::is_worn_out(&rope));
        Tool::wear(&mut rope);
        assert_eq!((Tool::uses_left(&rope), Tool::is_worn_out(&rope)), (2, true));
    }

    #[test]
    fn one_shed_holds_several_types() {
        let mut shed: Shed<Box<dyn Tool>> = Shed::new(3);
        for tool in [Box::new(Saw::new(2)) as Box<dyn Tool>, Box::new(Anvil), Box::new(Rope(9))] {
            assert!(shed.store(tool).is_ok());
        }
        assert!(shed.use_here("rope"));
        assert_eq!(shed.lend("rope").map(|rope| rope.uses_left()), Some(8));
        assert_eq!(shed.find("anvil").map(|anvil| anvil.uses_left()), Some(u32::MAX));
    }
}

mod lending {
    use tool_shed::{Refused, Shed};

    use super::{Rope, marked, serials, shed_of};

    #[test]
    fn a_worn_out_tool_is_refused_as_such() {
        for room in [0, 1] {
            let mut shed = Shed::new(room);
            assert_eq!(shed.store(Rope(2)), Err(Refused::WornOut(Rope(2))));
            assert_eq!(shed.shelf(), []);
        }
        assert_eq!(Shed::new(0).store(Rope(3)), Err(Refused::NoRoom(Rope(3))));
    }

    #[test]
    fn lending_makes_room_at_the_end() {
        let mut shed = shed_of(&[("file", 3), ("rake", 3)]);
        let file = shed.lend("file").unwrap();
        assert_eq!(shed.store(file), Ok(()));
        assert_eq!(shed.store(marked("hoe", 1, 2)), Err(Refused::NoRoom(marked("hoe", 1, 2))));
        assert_eq!(serials(shed.shelf()), [1, 0]);
    }

    #[test]
    fn only_the_whole_name_counts() {
        let mut shed = shed_of(&[("hand drill", 9), ("drill", 2), ("drill bit", 8)]);
        assert_eq!(shed.find("drill").map(|tool| tool.serial), Some(1));
        assert_eq!(shed.find("hand"), None);
        assert!(!shed.use_here(""));
    }

    #[test]
    fn of_equal_tools_the_first_is_picked() {
        let mut shed = shed_of(&[("file", 2), ("file", 5), ("file", 5), ("file", 5)]);
        assert_eq!(shed.find("file").map(|tool| tool.serial), Some(1));
        assert!(shed.use_here("file"));
        assert_eq!(shed.lend("file"), Some(marked("file", 5, 2)));
    }

    #[test]
    fn the_shelf_keeps_its_order() {
        let mut shed = shed_of(&[("file", 1), ("rake", 4), ("hoe", 3), ("awl", 2), ("axe", 5)]);
        assert_eq!(shed.lend("rake"), Some(marked("rake", 4, 1)));
        assert!(shed.use_here("hoe"));
        assert_eq!(serials(shed.shelf()), [0, 2, 3, 4]);
    }

    #[test]
    fn a_worn_out_tool_is_never_picked() {
        let mut shed = Shed::new(1);
        assert_eq!(shed.store(Rope(3)), Ok(()));
        assert_eq!([shed.use_here("rope"), shed.use_here("rope")], [true, false]);
        assert_eq!(shed.find("rope"), None);
        assert_eq!(shed.lend("rope"), None);
        assert_eq!(shed.shelf(), [Rope(2)]);
    }
}

mod emptying {
    use std::rc::Rc;

    use tool_shed::{Shed, Tool};

    use super::{Rope, serials, shed_of};

    #[test]
    fn worn_out_neighbours_all_go_in_order() {
        let mut shed =
            shed_of(&[("awl", 1), ("axe", 1), ("file", 2), ("hoe", 1), ("rake", 3), ("saw", 1), ("vice", 1)]);
        assert_eq!(shed.clear_out(), []);
        for name in ["awl", "axe", "file", "hoe", "rake", "saw", "vice"] {
            assert!(shed.use_here(name));
        }
        assert_eq!(serials(&shed.clear_out()), [0, 1, 3, 5, 6]);
        assert_eq!(serials(shed.shelf()), [2, 4]);
    }

    #[test]
    fn clearing_out_asks_the_tool_and_makes_room() {
        let mut shed = Shed::new(1);
        assert_eq!(shed.store(Rope(3)), Ok(()));
        shed.use_here("rope");
        assert_eq!(shed.clear_out(), [Rope(2)]);
        assert_eq!(shed.store(Rope(7)), Ok(()));
    }

    #[test]
    fn a_loop_takes_worn_out_tools_too() {
        let mut shed = shed_of(&[("awl", 4), ("axe", 1), ("file", 9)]);
        shed.use_here("axe");
        assert_eq!(serials(&Vec::from_iter(shed)), [0, 1, 2]);
    }

    #[test]
    fn tools_that_a_loop_leaves_are_dropped() {
        struct Counted(Rc<str>);
        impl Tool for Counted {
            fn name(&self) -> &str {
                &self.0
            }

            fn uses_left(&self) -> u32 {
                1
            }

            fn wear(&mut self) {}
        }
        let (name, mut shed) = (Rc::from("clamp"), Shed::new(3));
        for _ in 0..3 {
            assert!(shed.store(Counted(Rc::clone(&name))).is_ok());
        }
        let first = shed.into_iter().next();
        assert_eq!((first.is_some(), Rc::strong_count(&name)), (true, 2));
    }
}
