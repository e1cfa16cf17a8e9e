rigidvat_tests(vat rigidvat_engines)
