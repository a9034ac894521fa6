"""From SOURCE (a folder, an archive, or nothing) to a folder of the makers' files."""

import lzma
import tarfile
import zipfile
import zlib
from pathlib import Path

from datasets import DownloadConfig, DownloadManager

from .catalogue import Corpus


def source_folder(corpus: Corpus, source: Path | None, scratch: Path) -> Path:
    """A folder is used as it is; an archive, given or downloaded, is unpacked under `scratch`."""
    if source is None:
        source = download(corpus)
    if not source.exists():
        raise FileNotFoundError(f"{source} does not exist; give the archive or folder from {corpus.homepage}.")
    if source.is_dir():
        return source
    folder = scratch / corpus.name
    extract(source, folder)
    return folder


def download(corpus: Corpus) -> Path:
    manager = DownloadManager(dataset_name=corpus.name, download_config=DownloadConfig(), record_checksums=False)
    try:
        return Path(manager.download(corpus.download_url))
    except Exception as error:  # The HTTP clients under the manager share no base class for their errors.
        raise OSError(
            f"Could not download {corpus.download_url} ({type(error).__name__}); "
            f"fetch it by hand, there or from {corpus.homepage}, and give the file as SOURCE."
        ) from error


def extract(archive: Path, folder: Path) -> None:
    """Unpack a tar or zip archive. Nothing is written outside `folder`, whatever the members are named."""
    try:
        if tarfile.is_tarfile(archive):
            with tarfile.open(archive) as tar:
                tar.extractall(folder, filter="data")
        else:
            with zipfile.ZipFile(archive) as zipped:
                zipped.extractall(folder)
    except (tarfile.TarError, zipfile.BadZipFile, lzma.LZMAError, zlib.error, EOFError) as error:
        raise ValueError(
            f"{archive} is not a sound tar or zip archive ({error}); fetch it again, or give the folder of its files."
        ) from error
