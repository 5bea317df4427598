import { expect, test } from "@playwright/test";

test("shows prices", async ({ page }) => {
  await page.goto("/");
  await expect(page.getByText("4.50")).toBeVisible();
});
