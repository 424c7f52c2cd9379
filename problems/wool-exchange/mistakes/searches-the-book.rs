// Looks through all the orders for each trade.
struct Order {
    is_buying: bool,
    limit: u32,
    bales: u32,
}

struct Exchange {
    orders: Vec<Order>,
}

impl Exchange {
    fn new() -> Self {
        Self { orders: Vec::new() }
    }

    fn buy(&mut self, limit: u32, bales: u32) -> u64 {
        self.place(Order { is_buying: true, limit, bales })
    }

    fn sell(&mut self, limit: u32, bales: u32) -> u64 {
        self.place(Order { is_buying: false, limit, bales })
    }

    fn cancel(&mut self, order: usize) -> u32 {
        self.orders.get_mut(order).map_or(0, |order| std::mem::take(&mut order.bales))
    }

    fn place(&mut self, mut new: Order) -> u64 {
        let rank = |limit: u32| if new.is_buying { i64::from(limit) } else { -i64::from(limit) };
        let mut coins = 0;
        while new.bales > 0 {
            let others = self.orders.iter_mut().filter(|order| order.is_buying != new.is_buying && order.bales > 0);
            let Some(best) = others.min_by_key(|order| rank(order.limit)) else { break };
            if rank(best.limit) > rank(new.limit) {
                break;
            }
            let traded = best.bales.min(new.bales);
            best.bales -= traded;
            new.bales -= traded;
            coins += u64::from(best.limit) * u64::from(traded);
        }
        self.orders.push(new);
        coins
    }
}
