import { Price } from "../components/price";
import { db } from "../lib/db";

export default async function Catalogue() {
  const teas = await db.product.findMany();
  return teas.map((tea) => <Price key={tea.id} cents={tea.cents} />);
}
