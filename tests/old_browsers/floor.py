"""What the browsers of March 2022 know: Safari and iOS 15.4, Chrome 99 and Firefox 98.

The versions are from MDN's browser-compat-data 8.1.9. To use a word that is not here, look it up on MDN first.
"""


def _words(text):
    return set(text.split())


# A style sheet may use these words and no others. Each prefixed one has a twin, or mends one browser's own drawing.
STYLE = _words("""
    (hover) (max-height) (max-width) (min-width) (pointer) (prefers-color-scheme) (prefers-reduced-motion)
    -apple-system -webkit-box -webkit-box-orient: -webkit-line-clamp: 1deg 1em 1fr 1mm 1ms 1pt 1px 1rem 1s 1vh 1vw
    ::-moz-progress-bar ::-webkit-details-marker ::-webkit-inner-spin-button ::-webkit-progress-bar
    ::-webkit-progress-value ::after ::backdrop ::before ::file-selector-button ::placeholder :checked :disabled :empty
    :first-child :first-of-type :focus :focus-visible :focus-within :hover :is :last-child :not :nth-child
    :nth-last-child :only-child :placeholder-shown :root :target :where @keyframes @media @supports absolute
    accent-color: align-content: align-items: align-self: all animation: anywhere appearance: at attr() auto auto-fill
    auto-fit avoid background: baseline block border-bottom: border-box border-collapse: border-color: border-inline:
    border-left-width: border-left: border-radius: border-style: border-top: border-width: border: both bottom:
    box-shadow: box-sizing: break-after: break-before: break-inside: break-word calc() center circle clamp() clear:
    clip-path: collapse color-scheme: color: column column-gap: column-reverse column-span: columns: contain contain:
    content: contents cover cubic-bezier() cursor: dark dashed data-new default display: dotted double ellipse ellipsis
    end
    fill: filter: fit-content fixed flex flex-basis: flex-direction: flex-end flex-flow: flex-grow: flex-wrap: flex:
    float: flow-root font-family: font-size: font-style: font-variant-numeric: font-weight: font: gap: grayscale() grid
    grid-area: grid-auto-columns: grid-auto-flow: grid-column: grid-row: grid-template-columns: grid-template-rows:
    height: hidden inherit inline inline-block inline-flex inline-grid inset inset() inset: isolate isolation: italic
    justify-content: justify-items: justify-self: left left: letter-spacing: light line-height: line-through
    linear-gradient() list-style: manipulation margin-block: margin-bottom: margin-left: margin-right: margin-top:
    margin: max() max-height: max-width: middle min() min-height: min-width: minmax() monospace no-repeat none normal
    not-allowed nowrap object-fit: object-position: opacity opacity: order: outline-offset: outline: overflow-wrap:
    overflow-x: overflow-y: overflow: padding-block: padding-bottom: padding-inline: padding-left: padding-right:
    padding-top: padding: page place-items: pointer pointer-events: polygon() position: pre-line pre-wrap progress
    radial-gradient() relative repeat() rgb() right right: rotate() row sans-serif scale() scaleY()
    scroll-margin-bottom:
    scroll-margin-top: scroll-padding-top: serif size solid space-between span start static sticky stretch
    stroke-dasharray: stroke-width: stroke: system-ui table-layout: tabular-nums text-align: text-anchor:
    text-decoration-thickness: text-decoration: text-overflow: text-transform: text-underline-offset: textfield thin
    top: touch-action: transform: transition: translateY() transparent ui-monospace underline uppercase url() var()
    vertical vertical-align: visibility visibility: visible white-space: width: will-change: word-spacing: wrap
    non-scaling-stroke vector-effect: z-index:
""")
# Newer, but a page does its job without them.
STYLE_TO_SPARE = {
    ":has": "In iOS 15.4, Chrome 105 and Firefox 121. Older ones show more, and mark a choice with a ring.",
    "1dvh": "The same, before Chrome 108 and Firefox 101. `vh` is given first.",
    "(forced-colors)": "Only Windows forces colours.",
    "forced-color-adjust:": "Only Windows forces colours.",
    "@page": "The browser's own paper and margins are used.",
    "size:": "Part of @page.",
    "content-visibility:": "A long preview is drawn more slowly.",
    "contain-intrinsic-size:": "Goes with content-visibility.",
    "overflow-anchor:": "Turns off what those browsers do not do.",
    "resize:": "Turns off what those browsers do not do.",
    "scrollbar-width:": "Scroll bars keep their width.",
    "text-wrap:": "In iOS 17.5 and Chrome 114. In older ones a title's last line may be short.",
    "balance": "Goes with text-wrap.",
    "clip": "`overflow: hidden` is given first.",
}
TAKE_OUR_NAMES = {"animation", "font-family", "grid-area"}
# Old words put together in a new way. The patterns read minified text.
NEWER_STYLE = {
    "nesting (iOS 16.5)": r"&|(?:^|[{}])[^@{}][^{}]*\{[^{}]*\{",
    "a range in a media query (iOS 16.4)": r"@media[^{]*[<>=]",
    "an empty variable, which is all that minifying leaves of a space": r"--[\w-]+:[;}]",
    "several values in text-decoration (iOS 26.2)": r"text-decoration:[\w-]+ ",
    "alternative text in content (iOS 17.4)": r"[{;]content:[^;}]*/",
    ":nth-child(of) (Chrome 111)": r":nth-[\w-]+\([^)]* of",
    "dvh with no vh before it (Chrome 108)": r"(?<![0-9]vh;)(?<=[{;])[\w-]+:[0-9]+dvh",
}

# A script's own names cannot be told from the browser's, so here it is the newer ones that are listed.
NEWER_NAMES = _words("""
    adoptedStyleSheets ariaExpanded ariaHidden ariaLabel ariaPressed ariaSelected attachInternals attributeStyleMap
    beforematch beforetoggle canParse caretPositionFromPoint checkVisibility CloseWatcher CompressionStream
    computedStyleMap cookieStore DecompressionStream DurationFormat findLast findLastIndex fromAsync fromBase64 fromHex
    getHTML getOrInsert groupBy hidePopover inert isDisjointFrom isSubsetOf isSupersetOf isWellFormed Iterator
    moveBefore OffscreenCanvas parseHTMLUnsafe popover requestClose requestFullscreen requestIdleCallback requestSubmit
    scheduler scrollend Segmenter setHTMLUnsafe showPicker showPopover startViewTransition sumPrecise
    symmetricDifference Temporal toBase64 togglePopover toHex toReversed toSorted toSpliced toWellFormed userActivation
    vibrate wakeLock withResolvers
""")
NEWER_SCRIPT = {
    "lookbehind (iOS 16.4)": r"\(\?<[=!]",
    "a static block (iOS 16.4)": r"\bstatic\{",
    "the v flag (iOS 17)": r"/[dgimsy]*v[dgimsy]*[.,;)]",
    "a newer static method": r"AbortSignal\.(timeout|any)|URL\.parse|Promise\.try|RegExp\.escape|Response\.json",
    "a newer method of arrays or sets": r"\.(with|union|intersection|difference)\(",
    "an iterator's helper (iOS 18.4)": r"\.(keys|values|entries)\(\)\.(?!next)",
    "role as a property (Firefox 119)": r"\.role\b",
    ":has(), which throws before Firefox 121": r":has\(",
}
