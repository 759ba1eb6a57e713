//! [`Live`] is Leptos's `Memo` with its type erased, so that all types share one copy of the reactive machinery. With a
//! memo of each type's own, a first visit measured 7,735 bytes more with Brotli and 12,825 more with gzip, which is
//! most of the room under its gzip limit of 500 kB. Props that take constants would need `Signal` on top of that.

use std::any::Any;
use std::marker::PhantomData;
use std::sync::{Arc, Mutex};

use leptos::prelude::*;
use leptos::tachys::reactive_graph::ReactiveFunction;
use wasm_bindgen::UnwrapThrowExt;

pub trait Value: Clone + PartialEq + Send + Sync + 'static {}
impl<T: Clone + PartialEq + Send + Sync + 'static> Value for T {}

/// A derived value that notifies only when it differs. In a view it stands wherever a signal would.
pub struct Live<T> {
    memo: Memo<Erased>,
    of: PhantomData<fn() -> T>,
}

#[derive(Clone)]
pub(super) struct Erased {
    value: Arc<dyn Any + Send + Sync>,
    same: fn(&dyn Any, &dyn Any) -> bool,
}

impl Erased {
    #[inline(never)]
    pub(super) fn new<T: Value>(value: T) -> Self {
        Self { value: Arc::new(value), same: |one, other| one.downcast_ref::<T>() == other.downcast_ref::<T>() }
    }
}

impl PartialEq for Erased {
    fn eq(&self, other: &Self) -> bool {
        (self.same)(&*self.value, &*other.value)
    }
}

type Compute = Box<dyn Fn(Option<&Erased>) -> Erased + Send + Sync>;

#[inline(never)]
fn erased_memo(compute: Compute) -> Memo<Erased> {
    Memo::new(compute)
}

#[inline(never)]
fn read_erased(memo: Memo<Erased>, tracked: bool) -> Arc<dyn Any + Send + Sync> {
    if tracked { memo.get() } else { memo.get_untracked() }.value
}

pub fn memo<T: Value>(compute: impl Fn() -> T + Send + Sync + 'static) -> Live<T> {
    Live { memo: erased_memo(Box::new(move |_| Erased::new(compute()))), of: PhantomData }
}

/// A [`memo`] that is given its own last value.
pub fn memo_with_last<T: Value>(compute: impl Fn(Option<&T>) -> T + Send + Sync + 'static) -> Live<T> {
    let compute = move |last: Option<&Erased>| Erased::new(compute(last.and_then(|last| last.value.downcast_ref())));
    Live { memo: erased_memo(Box::new(compute)), of: PhantomData }
}

/// A [`Live`] whose type its maker has forgotten, so that one copy of the maker serves every type.
pub(super) struct Untyped(Memo<Erased>);

impl Untyped {
    /// Follows `find`, and keeps the last value once that finds none: a view may be read again before it is removed.
    pub(super) fn latest(find: Box<dyn Fn() -> Option<Erased> + Send + Sync>) -> Option<Self> {
        let first = untrack(&find)?;
        Some(Self(erased_memo(Box::new(move |last| find().unwrap_or_else(|| last.unwrap_or(&first).clone())))))
    }

    /// `T` must be the type that was erased.
    pub(super) fn typed<T>(self) -> Live<T> {
        Live { memo: self.0, of: PhantomData }
    }
}

impl<T: Value> Live<T> {
    /// A part of the value. A function pointer, so that all parts of one type share their code.
    #[inline(never)]
    pub fn pick<U: Value>(self, part: fn(&T) -> U) -> Live<U> {
        memo(move || part(&self.read()))
    }

    pub fn read(self) -> Arc<T> {
        self.downcast(true)
    }

    pub fn read_untracked(self) -> Arc<T> {
        self.downcast(false)
    }

    pub fn get(self) -> T {
        T::clone(&self.read())
    }

    pub fn get_untracked(self) -> T {
        T::clone(&self.read_untracked())
    }

    #[inline(never)]
    fn downcast(self, tracked: bool) -> Arc<T> {
        read_erased(self.memo, tracked).downcast().ok().unwrap_throw()
    }
}

impl<T> Clone for Live<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Live<T> {}

impl<T: Value> ReactiveFunction for Live<T> {
    type Output = T;

    fn invoke(&mut self) -> T {
        self.get()
    }

    fn into_shared(self) -> Arc<Mutex<dyn FnMut() -> T + Send>> {
        Arc::new(Mutex::new(move || self.get()))
    }
}

impl<T: Value> From<T> for Live<T> {
    fn from(value: T) -> Self {
        memo(move || value.clone())
    }
}

impl From<&str> for Live<String> {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl<T: Value> From<RwSignal<T>> for Live<T> {
    fn from(signal: RwSignal<T>) -> Self {
        memo(move || signal.get())
    }
}

impl<T: Value + Default> Default for Live<T> {
    fn default() -> Self {
        T::default().into()
    }
}
