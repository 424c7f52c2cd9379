//! The solution's side of the binary format in `model/wire.rs`. Inputs come from the grader, and are trusted.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::hash::Hash;

pub trait Wire: Sized {
    fn read(input: &mut &[u8]) -> Self;
    fn write(&self, out: &mut Vec<u8>);

    // Containers call these, so that a type can bring precompiled or special code for them.

    fn read_vec(input: &mut &[u8]) -> Vec<Self> {
        read_each(input, Self::read)
    }

    fn write_vec(items: &[Self], out: &mut Vec<u8>) {
        write_each(items, out, Self::write);
    }

    fn read_grid(input: &mut &[u8]) -> Vec<Vec<Self>> {
        read_each(input, Self::read_vec)
    }

    fn write_grid(rows: &[Vec<Self>], out: &mut Vec<u8>) {
        write_each(rows, out, |row, out| Self::write_vec(row, out));
    }

    fn read_option(input: &mut &[u8]) -> Option<Self> {
        bool::read(input).then(|| Self::read(input))
    }

    fn write_option(option: Option<&Self>, out: &mut Vec<u8>) {
        option.is_some().write(out);
        option.into_iter().for_each(|value| value.write(out));
    }
}

pub fn read_length(input: &mut &[u8]) -> usize {
    u32::read(input) as usize
}

pub fn write_length(length: usize, out: &mut Vec<u8>) {
    (length as u32).write(out);
}

/// Plain loops here take the compiler much less time than iterators' adapters would.
fn read_each<T>(input: &mut &[u8], read: impl Fn(&mut &[u8]) -> T) -> Vec<T> {
    let length = read_length(input);
    let mut items = Vec::with_capacity(length);
    while items.len() < length {
        items.push(read(input));
    }
    items
}

fn write_each<T>(items: &[T], out: &mut Vec<u8>, write: impl Fn(&T, &mut Vec<u8>)) {
    write_length(items.len(), out);
    for item in items {
        write(item, out);
    }
}

fn take<'a>(input: &mut &'a [u8], count: usize) -> &'a [u8] {
    let taken;
    (taken, *input) = input.split_at(count);
    taken
}

/// Compiles a type's vectors and grids into this library, rather than into every solution.
macro_rules! precompiled {
    () => {
        #[inline(never)]
        fn read_vec(input: &mut &[u8]) -> Vec<Self> {
            read_each(input, Self::read)
        }

        #[inline(never)]
        fn write_vec(items: &[Self], out: &mut Vec<u8>) {
            write_each(items, out, Self::write);
        }

        #[inline(never)]
        fn read_grid(input: &mut &[u8]) -> Vec<Vec<Self>> {
            read_each(input, Self::read_vec)
        }

        #[inline(never)]
        fn write_grid(rows: &[Vec<Self>], out: &mut Vec<u8>) {
            write_each(rows, out, |row, out| Self::write_vec(row, out));
        }
    };
}

macro_rules! numbers {
    ($($number:ty $(: $extra:ident)?),*) => {$(
        impl Wire for $number {
            fn read(input: &mut &[u8]) -> Self {
                Self::from_le_bytes(take(input, size_of::<Self>()).try_into().unwrap_or_default())
            }

            fn write(&self, out: &mut Vec<u8>) {
                out.extend_from_slice(&self.to_le_bytes());
            }

            $($extra!();)?
        }
    )*};
}

numbers!(i8, i16, i32: precompiled, i64: precompiled, i128, isize, u8, u16, u32, u64, u128, usize: precompiled);
numbers!(f32, f64);

impl Wire for bool {
    fn read(input: &mut &[u8]) -> Self {
        u8::read(input) != 0
    }

    fn write(&self, out: &mut Vec<u8>) {
        out.push(u8::from(*self));
    }
}

impl Wire for char {
    fn read(input: &mut &[u8]) -> Self {
        Self::from_u32(u32::read(input)).unwrap_or_default()
    }

    fn write(&self, out: &mut Vec<u8>) {
        u32::from(*self).write(out);
    }

    precompiled!();
}

impl Wire for String {
    fn read(input: &mut &[u8]) -> Self {
        let length = read_length(input);
        Self::from_utf8_lossy(take(input, length)).into_owned()
    }

    fn write(&self, out: &mut Vec<u8>) {
        self.as_str().write(out);
    }

    precompiled!();
}

impl Wire for &str {
    fn read(input: &mut &[u8]) -> Self {
        String::read(input).leak()
    }

    fn write(&self, out: &mut Vec<u8>) {
        write_length(self.len(), out);
        out.extend_from_slice(self.as_bytes());
    }
}

impl<T: Wire> Wire for Vec<T> {
    fn read(input: &mut &[u8]) -> Self {
        T::read_vec(input)
    }

    fn write(&self, out: &mut Vec<u8>) {
        T::write_vec(self, out);
    }

    fn read_vec(input: &mut &[u8]) -> Vec<Self> {
        T::read_grid(input)
    }

    fn write_vec(rows: &[Self], out: &mut Vec<u8>) {
        T::write_grid(rows, out);
    }
}

impl<T: Wire> Wire for Option<T> {
    fn read(input: &mut &[u8]) -> Self {
        T::read_option(input)
    }

    fn write(&self, out: &mut Vec<u8>) {
        T::write_option(self.as_ref(), out);
    }
}

/// What is borrowed lives until the process ends, so that any lifetime fits.
impl<T: Wire> Wire for &T {
    fn read(input: &mut &[u8]) -> Self {
        Box::leak(Box::new(T::read(input)))
    }

    fn write(&self, out: &mut Vec<u8>) {
        T::write(self, out);
    }
}

impl<T: Wire> Wire for &[T] {
    fn read(input: &mut &[u8]) -> Self {
        T::read_vec(input).leak()
    }

    fn write(&self, out: &mut Vec<u8>) {
        T::write_vec(self, out);
    }
}

impl<T: Wire, const N: usize> Wire for [T; N] {
    fn read(input: &mut &[u8]) -> Self {
        T::read_vec(input).try_into().ok().expect("the grader sends arrays whole")
    }

    fn write(&self, out: &mut Vec<u8>) {
        T::write_vec(self, out);
    }
}

macro_rules! collections {
    ($($name:ident<$($part:ident),*> where $key:ident: [$($bound:tt)*]),*) => {$(
        #[allow(non_snake_case, unused_parens)]
        impl<$($part: Wire),*> Wire for $name<$($part),*> where $key: $($bound)* {
            fn read(input: &mut &[u8]) -> Self {
                (0..read_length(input)).map(|_| ($($part::read(input)),*)).collect()
            }

            fn write(&self, out: &mut Vec<u8>) {
                write_length(self.len(), out);
                for ($($part),*) in self {
                    $($part::write($part, out);)*
                }
            }
        }
    )*};
}

collections!(
    VecDeque<T> where T: [Sized],
    HashSet<T> where T: [Eq + Hash],
    BTreeSet<T> where T: [Ord],
    HashMap<K, V> where K: [Eq + Hash],
    BTreeMap<K, V> where K: [Ord]
);

impl<T: Wire, E: Wire> Wire for Result<T, E> {
    fn read(input: &mut &[u8]) -> Self {
        if read_length(input) == 0 { Ok(T::read(input)) } else { Err(E::read(input)) }
    }

    fn write(&self, out: &mut Vec<u8>) {
        write_length(self.is_err().into(), out);
        match self {
            Ok(value) => value.write(out),
            Err(error) => error.write(out),
        }
    }
}

impl Wire for () {
    fn read(_input: &mut &[u8]) {}

    fn write(&self, _out: &mut Vec<u8>) {}
}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        #[allow(non_snake_case)]
        impl<$first: Wire, $($rest: Wire),*> Wire for ($first, $($rest),*) {
            fn read(input: &mut &[u8]) -> Self {
                ($first::read(input), $($rest::read(input)),*)
            }

            fn write(&self, out: &mut Vec<u8>) {
                let ($first, $($rest),*) = self;
                $first.write(out);
                $($rest.write(out);)*
            }
        }
        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H I J K L M);

/// Lets a declared struct be read and written. Each field has a name or number, a spare name, and a type.
#[macro_export]
macro_rules! wire_struct {
    ($name:ty { $($field:tt: $held:ident: $ty:ty),* }) => {
        impl $crate::Wire for $name {
            fn read(_input: &mut &[u8]) -> Self {
                Self { $($field: <$ty as $crate::Wire>::read(_input)),* }
            }

            fn write(&self, _out: &mut ::std::vec::Vec<u8>) {
                let Self { $($field: $held),* } = self;
                $(<$ty as $crate::Wire>::write($held, _out);)*
            }
        }
    };
}

/// Likewise for a declared enum.
#[macro_export]
macro_rules! wire_enum {
    ($name:ty { $($index:literal => $variant:ident { $($field:tt: $held:ident: $ty:ty),* }),* }) => {
        impl $crate::Wire for $name {
            fn read(input: &mut &[u8]) -> Self {
                match $crate::read_length(input) {
                    $($index => Self::$variant { $($field: <$ty as $crate::Wire>::read(input)),* },)*
                    _ => ::std::unreachable!("the grader sends only the variants that it declared"),
                }
            }

            fn write(&self, out: &mut ::std::vec::Vec<u8>) {
                match self {
                    $(Self::$variant { $($field: $held),* } => {
                        $crate::write_length($index, out);
                        $(<$ty as $crate::Wire>::write($held, out);)*
                    })*
                }
            }
        }
    };
}

/// Declares the calls or the replies of a design problem, for its checker, validator or generator.
#[macro_export]
macro_rules! choice {
    ($name:ident { $($index:literal => $variant:ident $(($($field:ident: $ty:ty),*))?),* }) => {
        #[derive(Debug, Clone, PartialEq)]
        pub enum $name { $($variant $(($($ty),*))?),* }

        impl $crate::Wire for $name {
            fn read(input: &mut &[u8]) -> Self {
                match $crate::read_length(input) {
                    $($index => Self::$variant $(($(<$ty as $crate::Wire>::read(input)),*))?,)*
                    _ => unreachable!("the grader sends only the variants that it declared"),
                }
            }

            fn write(&self, out: &mut Vec<u8>) {
                match self {
                    $(Self::$variant $(($($field),*))? => {
                        $crate::write_length($index, out);
                        $($($crate::Wire::write($field, out);)*)?
                    })*
                }
            }
        }
    };
}
