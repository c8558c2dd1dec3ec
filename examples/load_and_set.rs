//! Loads a graph, sets a parameter, and reads the meshes.

fn main() -> Result<(), spinney::Error> {
    let mut tree = spinney::Graph::open("oak")?; // or the path of a .ron file
    tree.set("height", 14)?.set_seed(7)?;

    let model = tree.model()?;
    for mesh in &model.meshes {
        for part in &mesh.primitives {
            println!("{}: {} vertices, {} triangles", part.material.name, part.positions.len(), part.triangles.len());
        }
    }
    println!("{:.1} m tall", model.bounds().size().y);
    Ok(())
}
