// Leaflet, copyright Volodymyr Agafonkin and CloudMade, under the BSD 2-Clause licence: leafletjs.com
