"""Word and PowerPoint, read from their XML, and older formats by way of LibreOffice."""
