"""apply(), for the columns, arrays and tables of other libraries."""
