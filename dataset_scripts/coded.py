"""Documents with the tables that people coded from them. No shipped model trains on them."""

import json
import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zlib import crc32

from modeling_clio.errors import ClioError
from modeling_clio.formats.files import PathLike

from .public_files import present_folder, public_file, read_csv
from .releases import read_lines

logger = logging.getLogger(__name__)

CODED = ("falls", "recalls", "attacks")
_STEMS = {"train": "train", "validation": "dev", "dev": "dev"}

_MUC = "xinyadu/gtt/9ff792083f1329695c67ceb9993a6f80873d62b4"
_MUC_SLOTS = {
    "Perpetrator": "PerpInd",
    "Organization": "PerpOrg",
    "Target": "Target",
    "Victim": "Victim",
    "Weapon": "Weapon",
}
_FOOD_HAZARDS = (
    "food-hazard-detection-semeval-2025/food-hazard-detection-semeval-2025.github.io"
    "/8fc2b0462827d080cdf0461b6f47fea093b26a6d"
)
# Short notices whose coded product and hazard both stand in the text, by their numbers in the source.
_RECALLS = {
    "train": """
        74 165 377 447 287 11 13 7 119 22 456 61 246 200 374 350 65 296 10 486 312 117 188 29 66 177 564 386 503 147
        298 535 543 335 560 40 98 558 341 322 33 175 256 554 90 262 489 319 181 157 437 493 426 5 194 48 424 25 154
        508 482 126 349 552 249 192 148 445 99 272 324 316 37 205 427 295 361 242 218 438 473 81 354 495 515 173 27 70
        328 250 101 160 247 423 562 258 337 136 158 384 231 35 501 510 32 531 474 556 421 193 186 492 91 222 559 339
        529 470 538 100 159 408 514 550 57 87 257 20 301 6 419 304 209 75 394 220 233 171 214 285 500 115 151 111 468
        422 251 36 238 471 235 182 364 23 366 465 557 156 402 488 152 294 72 281 132 123 24 381 283 555 398 380 540
        417 0 162 414 464 303 1 260 107 396 195 144 248 490 342 212 345 549 113 317 102 49 561 451 292 279 534 199 45
        184 347 60 243 31 17 93 537 178 491 179 276 9 273 150 467 483 121 277 436 463 509 397 278 293 313 245 208 230
        338 372 478 441 85 302 125 356 267 487 12 425 62 348 30 412 544 139 95 330 103 263 224 21 18 54 411 190 334
        563
    """,
    "dev": """
        109 513 63 52 169 299 553 143 526 153 50 42 288 229 4 286 481 89 129 59 450 290 320 506 523 240 399 46 310 71
        387 253 110 360 551 44 225 197 520 453 141 145 435 168 548 69 266 185 166 516 409 496 170 480 289 280 118 331
        477 201 14 300 382 183 308 357 207 39 47 167 362 420 64 391 232 327 269 443 533 58 452 326 86 227 15 410 3 367
        371 130 502 174 187 53 305 213 442 521 68 203
    """,
}
# Of the documents that the published figures were measured on, in the order of their ids.
_CHECKSUMS = {
    "recalls": {"train": 2917045606, "dev": 529475336},
    "attacks": {"train": 3568727606, "dev": 2667847394},
}


def load_coded(name: str, split: str, data_dir: PathLike | None = None) -> list[dict[str, Any]]:
    """Documents with `id`, `text` and `rows`. A row maps a role to its values, and a value is a list of right forms.

    They come from `data_dir`, else from `$CLIO_DATA/coded`, else from the public source.
    """
    if name not in CODED:
        raise ClioError(f"the coded table must be one of {', '.join(CODED)}, not {name!r}")
    if (stem := _STEMS.get(split)) is None:
        raise ClioError(f"the split of {name} must be train or validation, not {split!r}")
    folder, ready = present_folder("coded", data_dir), f"{name}_{stem}.jsonl.gz"
    if folder and (folder / ready).is_file():
        return list(read_lines(folder / ready, ("id", "text", "rows")))
    if name == "falls":
        raise ClioError(f"falls has no download; name the folder that holds {ready} with CLIO_DATA")
    documents = list((_recalls if name == "recalls" else _attacks)(stem, folder))
    content = json.dumps(sorted(documents, key=lambda document: document["id"]), sort_keys=True)
    if crc32(content.encode()) != _CHECKSUMS[name][stem]:
        logger.warning("%s %s differs from the documents that the published figures were measured on", name, split)
    return documents


def _recalls(stem: str, folder: Path | None) -> Iterator[dict[str, Any]]:
    """The food hazard task of SemEval 2025 (Randl et al.). Both splits are parts of its validation file."""
    path = public_file(_FOOD_HAZARDS, "data/incidents_valid.csv", folder)
    notices = {notice[""]: notice for notice in read_csv(path, ("", "title", "text", "product", "hazard"))}
    for number in _RECALLS[stem].split():
        if notice := notices.get(number):
            row = {"Product": [[notice["product"]]], "Hazard": [[notice["hazard"]]]}
            yield {"id": f"valid-{number}", "text": f"{notice['title']}\n\n{notice['text']}", "rows": [row]}


def _attacks(stem: str, folder: Path | None) -> Iterator[dict[str, Any]]:
    """MUC-4, as Du, Rush and Cardie prepared it. An incident with no value in any role is no row."""
    path = public_file(_MUC, f"data/muc/processed/{stem}.json", folder)
    for report in read_lines(path, ("docid", "doctext", "templates")):
        rows = [
            {role: [[form for form, _ in value] for value in template[slot]] for role, slot in _MUC_SLOTS.items()}
            for template in report["templates"]
        ]
        yield {"id": report["docid"], "text": report["doctext"], "rows": [row for row in rows if any(row.values())]}
