//! Boards, queues and placements as people read and write them.

pub mod diagram;
pub mod drawing;
pub mod fumen;
pub mod text;
pub mod view;
