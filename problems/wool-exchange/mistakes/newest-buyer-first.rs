// Keeps the buyers in a plain max-heap, where the highest number wins a tie.
use std::cmp::Reverse;
use std::collections::BinaryHeap;

#[derive(Default)]
struct Exchange {
    left: Vec<u32>,
    buyers: BinaryHeap<(u32, usize)>,
    sellers: BinaryHeap<(Reverse<u32>, Reverse<usize>)>,
}

impl Exchange {
    fn new() -> Self {
        Self::default()
    }

    fn buy(&mut self, limit: u32, mut bales: u32) -> u64 {
        let mut coins = 0;
        while let Some(&(Reverse(price), Reverse(seller))) = self.sellers.peek() {
            if bales == 0 || price > limit {
                break;
            }
            coins += self.trade(seller, price, &mut bales);
            if self.left[seller] == 0 {
                self.sellers.pop();
            }
        }
        self.buyers.push((limit, self.left.len()));
        self.left.push(bales);
        coins
    }

    fn sell(&mut self, limit: u32, mut bales: u32) -> u64 {
        let mut coins = 0;
        while let Some(&(price, buyer)) = self.buyers.peek() {
            if bales == 0 || price < limit {
                break;
            }
            coins += self.trade(buyer, price, &mut bales);
            if self.left[buyer] == 0 {
                self.buyers.pop();
            }
        }
        self.sellers.push((Reverse(limit), Reverse(self.left.len())));
        self.left.push(bales);
        coins
    }

    fn cancel(&mut self, order: usize) -> u32 {
        self.left.get_mut(order).map_or(0, std::mem::take)
    }

    fn trade(&mut self, waiting: usize, price: u32, bales: &mut u32) -> u64 {
        let traded = self.left[waiting].min(*bales);
        self.left[waiting] -= traded;
        *bales -= traded;
        u64::from(price) * u64::from(traded)
    }
}
