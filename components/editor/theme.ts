import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";
import { EditorView } from "codemirror";

const colour = (name: string): string => `var(--color-${name})`;
const tint = (name: string, percent: number): string =>
  `color-mix(in srgb, ${colour(name)} ${percent}%, transparent)`;

/** In the page's own colours, so that it follows light and dark. */
export const THEME: Extension = [
  EditorView.theme({
    "&": {
      border: `1px solid ${tint("muted", 50)}`,
      borderRadius: "6px",
      fontSize: "13px",
      maxHeight: "70vh",
    },
    "&.cm-focused": { outline: `2px solid ${colour("accent")}`, outlineOffset: "2px" },
    ".cm-scroller": { fontFamily: "var(--font-mono)", lineHeight: "1.6", borderRadius: "5px" },
    ".cm-content, .cm-gutter": { minHeight: "16rem" },
    ".cm-cursor": { borderLeftColor: colour("ink") },
    ".cm-gutters": { background: colour("raised"), color: colour("muted"), border: "none" },
    ".cm-activeLine, .cm-activeLineGutter": { background: "none" },
    ".cm-selectionMatch, .cm-searchMatch": { background: tint("warn", 20) },
    ".cm-selectionBackground, &.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground": {
      background: tint("accent", 25),
    },
    ".cm-tooltip, .cm-panels": {
      background: colour("surface"),
      color: colour("ink"),
      borderColor: colour("line"),
    },
    ".cm-textfield, .cm-button": { background: colour("raised") },
    ".cm-tooltip-autocomplete ul li[aria-selected]": {
      background: colour("accent"),
      color: colour("surface"),
    },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.keyword, color: colour("accent"), fontWeight: "600" },
      { tag: tags.string, color: colour("good") },
      { tag: [tags.number, tags.bool, tags.null, tags.typeName], color: colour("warn") },
      { tag: tags.comment, color: colour("muted"), fontStyle: "italic" },
    ]),
  ),
];
