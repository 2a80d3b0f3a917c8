import type { ReactNode } from "react";

export default function NotFound(): ReactNode {
  return (
    <main className="flex flex-col items-center gap-2 py-24">
      <h1 className="font-semibold text-lg">There is no such page</h1>
      <a href="/" className="link">
        Go to the overview
      </a>
    </main>
  );
}
