import { expect, type Locator, type Page } from "@playwright/test";

// The DBA's path, one step a function. They know the pages and nothing of the database behind them.

type Section =
  "Overview" | "Logs" | "Views" | "Native" | "Graph" | "Retention" | "Scheduler" | "Rounds" | "Doctor";

export const panel = (page: Page, name: string): Locator => page.getByRole("region", { name, exact: true });

export const button = (within: Page | Locator, name: string): Locator =>
  within.getByRole("button", { name, exact: true });

export const rows = (page: Page, table: string): Locator =>
  page.getByRole("table", { name: table, exact: true }).locator("tbody tr");

export const row = (page: Page, table: string, name: string): Locator =>
  rows(page, table).filter({ has: page.getByText(name, { exact: true }) });

/** A labelled figure, with its note. */
export const fact = (within: Locator, label: string): Locator =>
  within
    .locator("dl > div")
    .filter({ has: within.page().getByRole("term").getByText(label, { exact: true }) });

export async function factNumber(within: Locator, label: string): Promise<number> {
  const text = await fact(within, label).getByRole("definition").first().innerText();
  return Number(/\d[\d,]*/.exec(text)?.[0].replaceAll(",", ""));
}

export async function signIn(page: Page, signInUrl: string): Promise<void> {
  await page.goto(signInUrl);
  await expect(button(page, "Sign out")).toBeVisible();
}

export async function install(page: Page): Promise<void> {
  await page.getByRole("button", { name: /^Install/ }).click();
  await expect(page.getByRole("heading", { name: "Overview" })).toBeVisible();
}

export async function openSection(page: Page, name: Section): Promise<void> {
  await page.getByRole("navigation").getByRole("link", { name }).click();
  await expect(page.getByRole("heading", { name, level: 1, exact: true })).toBeVisible();
}

/** Names are as Tidemark lists them: with their schema, and quoted where SQL needs it. */
export async function openView(page: Page, name: string): Promise<void> {
  await openSection(page, "Views");
  await row(page, "Views", name).getByRole("link").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(name);
}

export async function openLog(page: Page, table: string): Promise<void> {
  await openSection(page, "Logs");
  await row(page, "Logs", table).getByRole("link").first().click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(`Log of ${table}`);
}

export interface NewView {
  name: string;
  query: string;
  method?: "FAST" | "FORCE" | "COMPLETE";
  logKind?: "Commit-SCN" | "Timestamp";
  /** On demand if not given. */
  targetLag?: string;
}

export async function fillNewView(
  page: Page,
  { name, query, method = "FAST", logKind, targetLag }: NewView,
): Promise<void> {
  await page.getByLabel("Name", { exact: true }).fill(name);
  await page.getByRole("textbox", { name: "SQL" }).fill(query);
  await page.getByLabel("Refresh method").selectOption({ label: method });
  if (logKind) await page.getByLabel("Log kind").selectOption({ label: logKind });
  await page.getByLabel("Schedule", { exact: true }).selectOption(targetLag === undefined ? "demand" : "lag");
  if (targetLag !== undefined) await page.getByLabel("Target lag", { exact: true }).fill(targetLag);
}

/** Ends on the new view's page. */
export async function createView(page: Page, view: NewView): Promise<void> {
  await openSection(page, "Views");
  await page.getByRole("link", { name: "New view" }).click();
  await fillNewView(page, view);
  await button(page, "Create").click();
  await expect(page).toHaveURL(/\/views\/\d+$/);
}

/** Waits on the log's page until it shows more than this many rows, and returns how many. */
export async function watchLogGrow(page: Page, table: string, beyond = 0): Promise<number> {
  await openLog(page, table);
  const shown = (): Promise<number> => factNumber(panel(page, "Summary"), "Rows");
  await expect.poll(shown).toBeGreaterThan(beyond);
  return shown();
}

/** Waits on the view's page until it is behind, and returns its pending rows. */
export async function watchViewLag(page: Page, name: string): Promise<number> {
  await openView(page, name);
  const summary = panel(page, "Summary");
  await expect(fact(summary, "State")).toContainText(/Stale|(On|Past) target/);
  await expect.poll(() => factNumber(summary, "Lag")).toBeGreaterThan(0);
  return factNumber(summary, "Pending rows");
}

/** Returns what the dashboard said of the refresh. */
export async function refreshView(page: Page, name: string): Promise<string> {
  await openView(page, name);
  const said = page.getByText(`Refreshed ${name}:`);
  await expect(said).toBeHidden();
  await button(page, `Refresh ${name}`).click();
  return said.innerText();
}

/** Types a period and saves it. Returns the view's row, which shows the period, a question or a refusal. */
export async function editRetention(page: Page, name: string, period: string): Promise<Locator> {
  await openSection(page, "Retention");
  const edited = row(page, "Retention periods", name);
  await expect(edited).toBeVisible();
  if (await edited.getByRole("textbox").isHidden())
    await edited.getByRole("button", { name: /^Edit/ }).click();
  await edited.getByRole("textbox").fill(period);
  await button(edited, "Save").click();
  return edited;
}

/** Types or chooses a setting's value and saves it. `subject` completes "Edit the …". */
export async function submitSetting(page: Page, subject: string, value: string): Promise<void> {
  const control = page.getByLabel(`New ${subject}`, { exact: true });
  if (await control.isHidden()) await button(page, `Edit the ${subject}`).click();
  const isChoice = await control.evaluate((element) => element instanceof HTMLSelectElement);
  await (isChoice ? control.selectOption(value) : control.fill(value));
  await button(page.locator("form", { has: control }), "Save").click();
}

export async function editSetting(page: Page, subject: string, value: string): Promise<void> {
  await submitSetting(page, subject, value);
  await expect(button(page, `Edit the ${subject}`)).toBeVisible();
}

export interface PurgeOffer {
  dialog: Locator;
  watermark: number;
  rowsToGo: number;
  rowsToStay: number;
}

export async function offerPurge(page: Page, table: string): Promise<PurgeOffer> {
  await openLog(page, table);
  await button(page, `Purge the log of ${table}`).click();
  const dialog = page.getByRole("dialog");
  return {
    dialog,
    watermark: await factNumber(dialog, "Watermark"),
    rowsToGo: await factNumber(dialog, "Will go"),
    rowsToStay: await factNumber(dialog, "Will stay"),
  };
}

/** Confirms with a double click, waits for the end, closes the dialog and returns its last word. */
export async function confirmPurge({ dialog, watermark }: PurgeOffer): Promise<string> {
  await button(dialog, `Purge up to SCN ${watermark}`).dblclick();
  await expect(dialog.getByRole("status")).toContainText("Done");
  const said = await dialog.getByRole("status").innerText();
  await button(dialog, "Close").click();
  return said;
}
