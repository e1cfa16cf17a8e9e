rigidvat_layer(joints USES core)

# kinds/NAME.cpp defines rv::joints::NAME(), and that alone puts it in the catalogue.
rigidvat_list_files(joints kinds joint)
