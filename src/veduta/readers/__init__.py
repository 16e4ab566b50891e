"""Spreadsheets, dates, graphs and maps as people save them. Nothing here touches a library."""
