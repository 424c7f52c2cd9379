use tool_shed::{Saw, Shed};

fn shed_of(teeth: &[u32]) -> Shed<Saw> {
    let mut shed = Shed::new(teeth.len());
    for teeth in teeth {
        assert_eq!(shed.store(Saw::new(*teeth)), Ok(()));
    }
    shed
}

mod boxes {
    use tool_shed::{Saw, Tool};

    #[test]
    fn a_boxed_saw_is_a_tool() {
        fn use_once(mut tool: impl Tool) -> String {
            tool.wear();
            tool.label()
        }
        let boxed: Box<dyn Tool> = Box::new(Saw::new(5));
        assert_eq!(use_once(boxed), "saw (4 uses left)");
    }
}

mod lending {
    use tool_shed::{Refused, Saw};

    use super::shed_of;

    #[test]
    fn a_full_shed_gives_the_tool_back() {
        assert_eq!(shed_of(&[1, 2]).store(Saw::new(7)), Err(Refused::NoRoom(Saw::new(7))));
    }

    #[test]
    fn the_tool_with_the_most_uses_left_is_lent() {
        let mut shed = shed_of(&[2, 9, 4]);
        assert_eq!(shed.lend("drill"), None);
        assert_eq!(shed.lend("saw"), Some(Saw::new(9)));
        assert_eq!(shed.find("saw"), Some(&Saw::new(4)));
    }

    #[test]
    fn a_tool_that_is_used_here_stays_in_its_place() {
        let mut shed = shed_of(&[6, 2]);
        assert!(shed.use_here("saw"));
        assert_eq!(shed.shelf(), [Saw::new(5), Saw::new(2)]);
    }
}

mod emptying {
    use tool_shed::Saw;

    use super::shed_of;

    #[test]
    fn a_worn_out_tool_is_cleared_out() {
        let mut shed = shed_of(&[1]);
        shed.use_here("saw");
        assert_eq!(shed.clear_out(), [Saw::new(0)]);
        assert_eq!(shed.shelf(), []);
    }

    #[test]
    fn a_loop_takes_every_tool() {
        assert_eq!(Vec::from_iter(shed_of(&[3, 1])), [Saw::new(3), Saw::new(1)]);
    }
}
