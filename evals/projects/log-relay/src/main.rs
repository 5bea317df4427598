mod batch;

#[tokio::main]
async fn main() {
    println!("batches of {}", batch::LINES);
}
