//! x
/// x
pub fn run(
    _: spinney_pipeline::Opened,
    _: spinney_graph::Document,
    _: spinney_pipeline::Library,
) -> Result<(), String> {
    Ok(())
}
