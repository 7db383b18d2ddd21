"""Attachments of a prompt."""

import base64
import mimetypes
from pathlib import Path
from typing import Any, ClassVar

from loupe.runner.execution import unsupported
from loupe.runner.link import Json
from loupe.runner.typesystem.parameters import inject_as

__all__ = ["Audio", "File", "Image", "Video"]


class Media:
    """Given by a URL, its content, or the path of a file in the workspace."""

    kind: ClassVar[str]

    def __init__(
        self,
        *,
        url: str | None = None,
        content: bytes | str | None = None,
        filepath: str | Path | None = None,
        mime_type: str | None = None,
        format: str | None = None,
        filename: str | None = None,
        name: str | None = None,
        id: str | None = None,
        **rest: Any,
    ) -> None:
        unsupported(type(self).__name__, rest)
        self.url, self.content, self.filepath, self.format, self.id = url, content, filepath, format, id
        self.name = self.filename = filename or name or (Path(filepath).name if filepath else None)
        self.mime_type = mime_type or mimetypes.guess_type(f"a.{format}" if format else self.name or url or "")[0]

    def get_content_bytes(self) -> bytes | None:
        if self.content is None:
            return Path(self.filepath).read_bytes() if self.filepath else None
        return self.content.encode() if isinstance(self.content, str) else self.content

    def to_wire(self) -> Json:
        data = base64.b64encode(self.get_content_bytes() or b"").decode()
        return {"kind": self.kind, "name": self.name, "mime_type": self.mime_type, "url": self.url, "data": data}


class Image(Media):
    kind = "image"


class Video(Media):
    kind = "video"


class Audio(Media):
    kind = "audio"


class File(Media):
    kind = "file"


_KINDS = {cls.kind: cls for cls in Media.__subclasses__()}
for _kind, _cls in _KINDS.items():
    inject_as(_kind, _cls)


def from_wire(item: Json) -> Media:
    content = base64.b64decode(item["data"]) if "data" in item else None
    cls = _KINDS[item["kind"]]
    return cls(url=item.get("url"), content=content, name=item.get("name"), mime_type=item.get("mime_type"))
