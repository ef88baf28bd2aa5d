//! Learned evaluation functions (n-tuple tables and small networks) and solved strategies: their shapes, their
//! arithmetic and their files. The `learn` crate trains them.

mod equilibrium;
mod file;
mod header;
mod history;
mod loaded;
mod memory;
mod network;
mod order;
mod policy;
mod shape;
mod sharing;
mod stored_tensors;
mod tables;
#[cfg(test)]
mod tests;

pub use equilibrium::{EquilibriumShape, Situations, places_in};
pub use file::{EXTENSION, file_bytes, read, read_file, write_file};
pub use history::{CurvePoint, History};
pub use loaded::{Evaluator, Model, Precision};
pub use memory::{Floats, SharedFloats};
pub use network::{Activations, Inputs, Network};
pub use order::EntryOrder;
pub use policy::{Code, Example, Feature, Pass, PolicyInput, PolicyNetwork, PolicyShape, Scales};
pub use shape::{Form, InputShape, NetworkShape, Shape, TableShape};
pub use sharing::{FileStamp, ModelSource};
pub use tables::{LargeTiles, Places, SYMMETRIES, Standing, TupleIndexer, reflected};
