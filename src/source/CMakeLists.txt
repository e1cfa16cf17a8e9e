rigidvat_layer(source USES core formats scene dynamics stored)
